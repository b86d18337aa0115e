//! Settings that a profile cannot make.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // A test build compares the values behind equal fingerprints.
    println!("cargo::rustc-check-cfg=cfg(checks_keys)");
    if std::env::var("PROFILE").is_ok_and(|profile| profile == "debug") {
        println!("cargo::rustc-cfg=checks_keys");
    }
    // Relocating the command would take a third of the time of a small question.
    if std::env::var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu")) {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
