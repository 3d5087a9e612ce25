//! What the built-in handouts say of partial credit.

use super::Handout;

impl Handout {
    /// Where the handout is stern about compiling.
    pub fn mend_cost(&self) -> Option<f64> {
        (self.name == "classic").then_some(6.0)
    }
}
