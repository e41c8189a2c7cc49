//! Assembly and MLIR as code.
