//! The result of a step that can fail.

use super::Message;

/// Why a command failed. It is empty if the reasons have been printed already.
#[derive(Clone, Default)]
pub struct Failure(pub Vec<Message>);

pub type Outcome<T = ()> = Result<T, Failure>;

impl From<Message> for Failure {
    fn from(message: Message) -> Self {
        Self(vec![message])
    }
}

impl From<spvld::Error> for Failure {
    fn from(error: spvld::Error) -> Self {
        Self(error.diagnostics().iter().map(Message::from).collect())
    }
}

impl From<clap::Error> for Failure {
    fn from(error: clap::Error) -> Self {
        let text = error.to_string();
        let lines = text.trim_start_matches("error: ").lines().map(str::trim);
        let mut lines = lines.filter(|line| !line.is_empty());
        Message::usage(lines.next().unwrap_or_default()).with_notes(lines).into()
    }
}

/// Every value, or else every failure, so that one run reports all its problems.
pub fn all<T>(outcomes: impl IntoIterator<Item = Outcome<T>>) -> Outcome<Vec<T>> {
    let (mut values, mut failure) = (Vec::new(), None::<Failure>);
    for outcome in outcomes {
        match outcome {
            Ok(value) => values.push(value),
            Err(Failure(messages)) => failure.get_or_insert_default().0.extend(messages),
        }
    }
    failure.map_or(Ok(values), Err)
}
