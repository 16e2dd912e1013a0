//! Lists and chooses devices.

use spvld::Printable;
use spvld_device::{Api, Device};

use crate::io::output;
use crate::report::{Failure, Message, Outcome, Report, Severity};

const APIS: [Api; 2] = [Api::Vulkan, Api::OpenCl];

/// A higher number in `--device` is part of a name, such as 4090.
const NUMBERED: usize = 100;

/// A device, as a child process can find it again.
pub struct Choice {
    pub api: Api,
    /// Its position among the devices of its API.
    pub index: usize,
    pub label: String,
}

fn choices(api: Api) -> Result<Vec<Choice>, spvld_device::Error> {
    let choice = |(index, device): (usize, &Device)| Choice {
        api,
        index,
        label: format!("{api}: {} ({})", device.name(), device.driver()),
    };
    Ok(spvld_device::devices(api)?.iter().enumerate().map(choice).collect())
}

/// The devices of every API, and why an API has none.
fn all() -> (Vec<Choice>, Vec<String>) {
    let (mut found, mut lacks) = (Vec::new(), Vec::new());
    for api in APIS {
        match choices(api) {
            Ok(choices) => found.extend(choices),
            Err(error) => lacks.push(error.to_string()),
        }
    }
    (found, lacks)
}

fn numbered(choices: &[Choice]) -> impl Iterator<Item = String> {
    choices.iter().enumerate().map(|(number, choice)| format!("{number}  {}", choice.label))
}

pub fn list(report: &mut Report) -> Outcome {
    let (found, lacks) = all();
    let severity = if found.is_empty() { Severity::Error } else { Severity::Note };
    report.messages.extend(lacks.into_iter().map(|lack| Message::new(severity, "device", lack)));
    numbered(&found).try_for_each(|line| output::print(format!("{}\n", Printable(&line))))?;
    if found.is_empty() { Err(Failure::default()) } else { Ok(()) }
}

/// At most one device for each of the `needed` APIs: the first, or the first that `wanted` names
/// by its number in the list or by a part of its line.
pub fn choose(needed: impl Fn(Api) -> bool, wanted: Option<&str>) -> Outcome<Vec<Choice>> {
    let apis = APIS.into_iter().filter(|&api| needed(api));
    let Some(wanted) = wanted else {
        let first = |api| match choices(api) {
            Ok(mut choices) => Ok(choices.swap_remove(0)),
            Err(error) => Err(Message::error("device", error.to_string()).into()),
        };
        return crate::report::all(apis.map(first));
    };
    let (found, lacks) = all();
    let none = Message::error("device", format!("no device matches `{wanted}`"))
        .with_notes(numbered(&found).chain(lacks));
    let is_wanted = |(number, choice): &(usize, Choice)| match wanted.parse::<usize>() {
        Ok(wanted) if wanted < NUMBERED => wanted == *number,
        _ => choice.label.to_lowercase().contains(&wanted.to_lowercase()),
    };
    let matching = found.into_iter().enumerate().filter(is_wanted).map(|(_, choice)| choice);
    let mut matching: Vec<_> = matching.collect();
    if matching.is_empty() {
        return Err(none.into());
    }
    matching.dedup_by_key(|choice| choice.api);
    matching.retain(|choice| needed(choice.api));
    Ok(matching)
}
