//! The built-in functions of OpenCL C. clang's own back end leaves those that it does not lower as
//! mangled imports, and a driver resolves them as it would in a program from source.

use spvld_grammar::ExtSet;

/// Besides those of the extended set `OpenCL.std`.
const NAMES: &str = "abs abs_diff add_sat all any barrier clamp dot enqueue_marker hadd is_valid_event \
    is_valid_reserve_id isequal isfinite isgreater isgreaterequal isinf isless islessequal islessgreater \
    isnan isnormal isnotequal isordered isunordered mad24 mad_hi mad_sat max mem_fence min mul24 mul_hi \
    read_mem_fence rhadd signbit sub_sat to_global to_local to_private upsample wait_group_events \
    write_mem_fence get_fence get_work_dim get_num_groups get_group_id get_default_queue \
    get_num_sub_groups get_max_sub_group_size retain_event release_event create_user_event \
    set_user_event_status capture_event_profiling_info bit_reverse dot_acc_sat";

/// The families whose members all start alike.
const PREFIXES: &str = "atomic_ atom_ async_work_group_ convert_ get_global_ get_local_ get_enqueued_ \
    get_sub_group_ get_image_ read_image write_image work_group_ sub_group_ intel_sub_group_ vload vstore \
    ndrange_ bitfield_ __spirv_";

/// Whether `symbol` is a built-in's name, mangled with parameters of OpenCL's own types.
pub(crate) fn is_built_in(symbol: &str) -> bool {
    let Some((name, parameters)) = symbol.strip_prefix("_Z").and_then(source_name) else {
        return false;
    };
    let is_extended = || ExtSet::OpenCl.instructions().iter().any(|own| own.name() == name);
    let is_known = NAMES.split(' ').any(|own| own == name)
        || PREFIXES.split(' ').any(|own| name.starts_with(own))
        || is_extended();
    is_known && !names_own_type(parameters)
}

/// A mangled name is its length and its letters. Gives those, and what follows.
fn source_name(mangled: &str) -> Option<(&str, &str)> {
    let digits = mangled.find(|c: char| !c.is_ascii_digit())?;
    mangled[digits..].split_at_checked(mangled[..digits].parse().ok()?)
}

/// A C++ program may overload `min` for a class of its own, and no driver has that.
fn names_own_type(mut parameters: &str) -> bool {
    const STANDARD: [&str; 8] =
        ["ocl_", "memory_", "AS", "CL", "_Atomic", "ndrange_t", "atomic_", "__spirv_"];
    while let Some(at) = parameters.find(|c: char| c.is_ascii_digit()) {
        parameters = &parameters[at..];
        parameters = match source_name(parameters) {
            // The length of a vector, or the number of a type that came before.
            _ if let Some(rest) =
                parameters.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix('_')
                && !rest.starts_with("Atomic")
                && !rest.starts_with("_spirv") =>
            {
                rest
            }
            Some((name, rest)) if STANDARD.iter().any(|own| name.starts_with(own)) => rest,
            _ => return true,
        };
    }
    false
}

#[cfg(test)]
mod tests {
    use super::is_built_in;

    #[test]
    fn only_the_standard_overloads_are_built_in() {
        let built_in = [
            "_Z10atomic_incPU3AS1Vi",
            "_Z9mem_fencej",
            "_Z3sinDv4_f",
            "_Z3maxDv16_iS_",
            "_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_f",
            "_Z20atomic_load_explicitPU3AS4VU7_Atomici12memory_order",
        ];
        assert_eq!(built_in.map(is_built_in), [true; 6]);
        let own =
            ["_Z3max5MoneyS_", "_Z5scalef", "atomic_inc", "_Z11__clc_ldexpDhi", "_ZN2my3minEii"];
        assert_eq!(own.map(is_built_in), [false; 5]);
    }
}
