//! One binary for every target, so that it is linked once. `LOREC_FUZZ` names the target.

#![no_main]

use std::sync::LazyLock;
use std::{env, fs};

use lorec::FuzzTarget;

static NAME: LazyLock<String> = LazyLock::new(|| env::var("LOREC_FUZZ").unwrap_or_default());
static TARGET: LazyLock<FuzzTarget> = LazyLock::new(|| FuzzTarget::named(&NAME));

fn prepare() {
    if NAME.is_empty() {
        println!("{}", FuzzTarget::NAMES.join(" "));
        std::process::exit(0);
    }
    // Coverage is repeatable only on one thread.
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    let folder = format!("{}/corpus/{}", env!("CARGO_MANIFEST_DIR"), *NAME);
    fs::create_dir_all(&folder).unwrap();
    for (number, seed) in TARGET.seeds().iter().enumerate() {
        fs::write(format!("{folder}/seed-{number}"), seed).unwrap();
    }
    let words = FuzzTarget::dictionary().into_iter().filter(|word| word.is_ascii());
    fs::write(format!("{folder}.dict"), String::from_iter(words.map(|word| format!("{word:?}\n")))).unwrap();
}

libfuzzer_sys::fuzz_target!(init: prepare(), |input: &[u8]| TARGET.run(input));
