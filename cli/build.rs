//! The built-in pack and the page are embedded, so a new or changed file in them must rebuild the binary.

fn main() {
    println!("cargo::rerun-if-changed=content");
    println!("cargo::rerun-if-changed=scripts");
    println!("cargo::rerun-if-changed=cli/serve/page");
}
