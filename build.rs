fn main() {
    // Node's functions are looked up at load time, so the other systems need no linker flags. Without them, a
    // function that such a system lacks fails the link, not the user's first call.
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux") {
        napi_build::setup();
    }
}
