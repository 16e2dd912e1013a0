//! The statements of a release's `api.rs`. Each compiles only while its items are as they were.
//! Generic parameters stand in square brackets.

/// Functions or tuple variants of one signature, each called by a function that has it.
macro_rules! functions {
    ($owner:ident $generics:tt $types:tt -> $result:ty: $($name:ident)+) => {
        $(functions!(@ $owner $name $generics $result [] $types);)+
    };
    // Each expansion's `argument` is a variable of its own.
    (@ $owner:ident $name:ident $generics:tt $result:ty [$($named:tt)*] ($next:ty $(, $rest:ty)*)) => {
        functions!(@ $owner $name $generics $result [$($named)* argument: $next,] ($($rest),*));
    };
    (@ $owner:ident $name:ident [$($generics:tt)*] $result:ty [$($argument:ident: $ty:ty,)*] ()) => {
        const _: () = {
            fn call<$($generics)*>($($argument: $ty),*) -> $result {
                $owner::$name($($argument),*)
            }
        };
    };
}

macro_rules! implements {
    ([$($generics:tt)*] $ty:ty: $($bounds:tt)*) => {
        const _: () = {
            fn needs<Implementor: $($bounds)*>(_: Implementor) {}
            fn has<$($generics)*>(value: $ty) {
                needs(value);
            }
        };
    };
}

/// Some of the fields of a struct that may have more.
macro_rules! fields {
    ([$($generics:tt)*] $owner:ty { $($field:tt: $ty:ty),* }) => {
        const _: () = {
            fn take<$($generics)*>(whole: $owner) -> ($($ty,)*) {
                ($(whole.$field,)*)
            }
        };
    };
}

/// The fields of a struct that users can build, so that it may not gain one.
macro_rules! all_fields {
    ([$($generics:tt)*] $owner:ident { $($field:tt: $ty:ty),* }) => {
        const _: () = {
            fn rebuild<$($generics)*>(whole: $owner<$($generics)*>) -> $owner<$($generics)*> {
                $owner { $($field: std::convert::identity::<$ty>(whole.$field)),* }
            }
        };
    };
}

/// The variants of an enum that users can match without a wildcard.
#[allow(unused_macros, reason = "a release need not have such an enum")]
macro_rules! all_variants {
    ($owner:ident: $($name:ident)*) => {
        const _: fn($owner) = |value| match value { $($owner::$name { .. } => {})* };
    };
}

/// Constants or bare variants, as values and as patterns.
macro_rules! constants {
    ($owner:ident: $($name:ident)*) => {
        const _: () = { $(assert!(matches!($owner::$name, $owner::$name));)* };
    };
}

macro_rules! numbers {
    ($owner:ident: $($name:ident = $number:literal)*) => {
        const _: () = { $(assert!(matches!($owner($number), $owner::$name), stringify!($name));)* };
    };
}

macro_rules! problem_codes {
    ($($name:ident = $code:literal)*) => {
        #[test]
        fn problems_keep_their_codes() {
            $(assert_eq!(spvld::Problem::$name.code(), $code);)*
        }
    };
}
