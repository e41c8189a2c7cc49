@counter = global i64 0

define i64* @counter_address() {
  ret i64* @counter
}
