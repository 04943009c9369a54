//! Whatever parses as a version or a platform prints as something that parses back to it.
#![no_main]

use pystr_inspect::{Platform, Version};

libfuzzer_sys::fuzz_target!(|typed: &str| {
    if let Ok(version) = typed.parse::<Version>() {
        assert_eq!(version.to_string().parse(), Ok(version));
    }
    if let Ok(platform) = typed.parse::<Platform>() {
        assert_eq!(platform.to_string().parse(), Ok(platform));
    }
});
