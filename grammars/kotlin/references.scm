(call_expression . [(identifier) @call (navigation_expression (identifier) @call .)])
(delegation_specifier [(user_type (identifier) @extends) (constructor_invocation (user_type (identifier) @extends))])
(user_type (identifier) @type)
