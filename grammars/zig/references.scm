(call_expression function: [(identifier) @call (field_expression member: (_) @call)])
