//! The worker of the first download, which reads no listings.

fn main() {
    warpscope_worker::serve();
}
