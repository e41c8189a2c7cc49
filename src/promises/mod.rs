//! Properties that hold across the layers, for any input.
