//! The program is the library and the bundled problems' files. With those apart, an edit to one rebuilds only this.
//!
//! Cargo notices a file that changes or goes. It notices a new one when this file is touched, which `make` does.

use include_dir::{Dir, include_dir};

static FILES: [(&str, Dir); 2] = [
    ("cases", include_dir!("$CARGO_MANIFEST_DIR/cases")),
    ("solutions", include_dir!("$CARGO_MANIFEST_DIR/solutions")),
];

/// To look up a user or a host, glibc loads the modules that /etc/nsswitch.conf names, and they crash a static program.
/// This keeps it to those that are built in. It is here since `packaging/build` compiles only this file as static.
#[cfg(all(target_env = "gnu", target_feature = "crt-static"))]
fn load_no_name_services() {
    use std::ffi::{c_char, c_int};

    unsafe extern "C" {
        fn __nss_configure_lookup(database: *const c_char, services: *const c_char) -> c_int;
    }
    for (database, services) in [(c"passwd", c"files"), (c"hosts", c"files dns")] {
        // SAFETY: both are strings that end in a zero byte, and no other thread has started.
        unsafe { __nss_configure_lookup(database.as_ptr(), services.as_ptr()) };
    }
}

fn main() -> std::process::ExitCode {
    #[cfg(all(target_env = "gnu", target_feature = "crt-static"))]
    load_no_name_services();
    judge::main(&FILES)
}
