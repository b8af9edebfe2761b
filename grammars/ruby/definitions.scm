(comment) @comment
(call !receiver method: (_) @_require arguments: (argument_list . (string) @import) (#match? @_require "^require(_relative)?$"))

(module name: (_) @head) @module
(class superclass: (_) @head) @class
(class name: (_) @head) @class
[(method parameters: (_) @head) (singleton_method parameters: (_) @head)] @function
[(method name: (_) @head) (singleton_method name: (_) @head)] @function
(alias) @function
((call !receiver method: (_) @_macro arguments: (argument_list (simple_symbol) @name)) @value
  (#match? @_macro "^(attr(_reader|_writer|_accessor)?|[cm]attr_\\w+|class_attribute)$"))
((call !receiver method: (_) @_macro arguments: (argument_list . (simple_symbol) @name) block: (_)? @body) @function
  (#match? @_macro "^(alias_method|define_method|scope|task|has_many|has_one|belongs_to)$"))
(assignment left: [(constant) (scope_resolution) (class_variable)] @name right: (_) @initial) @value

((call method: (_) @_case arguments: (argument_list . [(string) (constant) (scope_resolution)] @name) block: (_) @body) @test
  (#match? @_case "^(describe|context|it|specify|test|feature|scenario|shared_examples\\w*)$"))
((body_statement (identifier) @name @value) (#any-of? @name "private" "protected" "public" "module_function") (#set! role "label"))
((call !receiver method: (identifier) @name arguments: (argument_list . [(constant) (scope_resolution)])) @value (#any-of? @name "include" "extend" "prepend"))
((singleton_class value: (_) @name @head) @module)
