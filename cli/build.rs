//! The built-in pack is embedded, so a new or changed file in it must rebuild the binary.

fn main() {
    println!("cargo::rerun-if-changed=content");
    println!("cargo::rerun-if-changed=scripts");
}
