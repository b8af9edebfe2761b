((identifier) @self (#eq? @self "cls") (#set! class))
((identifier) @self (#any-of? @self "self" "Self"))
((attribute) @self (#match? @self "^\\w+\\.Self$"))
(identifier) @name
[(none) (ellipsis)] @nothing
(string . (string_start) . (string_content) @inner . (string_end)) @quoted
[(string) (concatenated_string) (integer) (float) (true) (false) (comparison_operator) (not_operator)] @literal
((attribute object: (_) @inner attribute: (_) @_name) @same (#eq? @_name "__class__"))
(attribute object: (_) @object attribute: (_) @name) @member
(dotted_name . (_) @object . (_) @name .) @member
((call function: (identifier) @_callee) @super (#eq? @_callee "super"))
((call function: (_) @_callee arguments: (argument_list . (_) @type)) @cast (#match? @_callee "^(\\w+\\.)?cast$"))
((call function: (_) @_callee arguments: (argument_list . (_) @inner)) @same
  (#match? @_callee "^(type|list|tuple|set|frozenset|sorted|reversed|iter|(copy\\.)?(deep)?copy|(dataclasses\\.)?replace)$"))
((call function: (_) @_callee arguments: (argument_list . (_) @inner)) @element (#any-of? @_callee "next" "min" "max"))
((call function: (_) @_callee) @literal (#any-of? @_callee "str" "bytes" "int" "float" "bool" "repr" "len"))
((call function: (_) @_callee arguments: (argument_list . (_) @inner)) @zip (#eq? @_callee "enumerate") (#set! keyed))
((call function: (attribute object: (_) @inner attribute: (_) @_name)) @zip (#eq? @_name "items") (#set! keyed))
((call function: (_) @_callee arguments: (argument_list (_) @inner)) @zip (#eq? @_callee "zip"))
(call function: (_) @callee) @call
(subscript value: (_) @inner subscript: (slice)) @same
(subscript value: (_) @object subscript: (_) @inner) @index
(generic_type . (_) @object (type_parameter) @arguments) @generic
(await) @await
[(list) (set)] @list
[(list_comprehension body: (_) @inner) (set_comprehension body: (_) @inner) (generator_expression body: (_) @inner)] @list
([(dictionary (pair value: (_) @inner)) (dictionary_comprehension body: (pair value: (_) @inner)) (dictionary)] @list (#set! name "dict"))
[(tuple) (expression_list) (pattern_list) (tuple_pattern) (list_pattern)] @tuple
(conditional_expression . (_) @inner (_) (_) @inner .) @same
(assignment right: (_) @inner) @same
(named_expression value: (_) @inner) @same
(binary_operator operator: "|") @same
((type) @same (#set! annotation))
[(parenthesized_expression) (boolean_operator) (union_type) (as_pattern_target) (dotted_name)] @same
(keyword_argument value: (_) @inner) @same
(list_splat_pattern) @list
((dictionary_splat_pattern) @list (#set! name "dict"))
