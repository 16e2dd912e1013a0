//! Records in the shared library the name that `scripts/install-c-library` gives it.

fn main() {
    let target = |key: &str| std::env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    // The 0 is the ABI's version. It stays, because the interface only grows.
    if target("VENDOR") == "apple" {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libspvld.0.dylib");
    } else if target("FAMILY") == "unix" {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libspvld.so.0");
    }
    // A package lacks the repository's manual and fixtures, and so the tests that read them.
    println!("cargo::rustc-check-cfg=cfg(packaged)");
    if std::path::Path::new("Cargo.toml.orig").exists() {
        println!("cargo::rustc-cfg=packaged");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
