; Scopes
(block) @block
(function_definition) @function
((decorated_definition (decorator) @_decorator definition: (function_definition) @function)
  (#match? @_decorator "(property|\\.setter|\\.deleter)\\s*$") (#set! getter))
[(lambda) (list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @lambda
(class_definition) @class
(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript) (call)] @base))
((class_definition superclasses: (_) @_bases) @class (#match? @_bases "\\bProtocol\\b") (#set! structural) (#set! abstract))
(return_statement (_) @result)
(lambda body: (_) @result)

; Imports
[(import_statement) (import_from_statement)] @header
(import_statement name: (dotted_name . (_) @name @source)) @import
(import_statement name: (aliased_import name: (_) @source alias: (_) @name)) @import
(import_from_statement module_name: (_) @source name: (dotted_name) @name @member) @import
(import_from_statement module_name: (_) @source name: (aliased_import name: (_) @member alias: (_) @name)) @import
(import_from_statement module_name: (_) @source (wildcard_import)) @import

; Type variables
((assignment left: (identifier) @name right: (call function: (_) @_callee)) @generic (#match? @_callee "\\bTypeVar$"))
((assignment left: (identifier) @name right: (call function: (_) @_callee arguments: (argument_list (keyword_argument name: (_) @_key value: (_) @type)))) @generic
  (#match? @_callee "\\bTypeVar$") (#eq? @_key "bound"))
((class_definition superclasses: (argument_list (subscript value: (_) @_base subscript: (identifier) @generic @name))) (#match? @_base "\\b(Generic|Protocol)$"))
(_ type_parameters: (type_parameter (type [(identifier) @generic @name (constrained_type (type (identifier) @name) (type) @type) @generic])))
(type_alias_statement . (type [(identifier) @name (generic_type . (identifier) @name)]) (type) @value) @alias

; Variables
(parameters [(identifier) (list_splat_pattern) (dictionary_splat_pattern)] @parameter @name)
(lambda_parameters [(identifier) (list_splat_pattern) (dictionary_splat_pattern)] @parameter @name)
[(default_parameter) (typed_default_parameter)] @parameter
(typed_parameter . (_) @name) @parameter
((assignment left: [(identifier) (pattern_list) (tuple_pattern) (list_pattern)] @name right: (_)? @value) @variable (#set! assigns))
(named_expression) @variable
((for_statement left: (_) @name right: (_) @value) @variable (#set! step "iterate"))
((for_in_clause left: (_) @name right: (_) @value) @variable (#set! step "iterate"))
((with_item value: (as_pattern . (_) @value alias: (_) @name)) @variable (#set! step "enter"))
(except_clause value: (as_pattern . [(identifier) (attribute)] @type alias: (_) @name) @variable)
(except_clause value: (as_pattern . (tuple) alias: (_) @name) @variable)
(case_pattern (as_pattern (case_pattern (class_pattern . (_) @type)) (identifier) @name) @variable)
[(global_statement (identifier) @outer) (nonlocal_statement (identifier) @outer)]
((call function: (identifier) @_callee arguments: (argument_list . (_) @name . [(identifier) @type (attribute) @type (tuple (_) @type)])) @narrowing
  (#any-of? @_callee "isinstance" "issubclass"))

; Members
((assignment left: (attribute object: (identifier) @_self attribute: (_) @name) right: (_)? @value) @field (#any-of? @_self "self" "cls"))
(call function: (_) @owner arguments: (argument_list (keyword_argument name: (_) @label)))
