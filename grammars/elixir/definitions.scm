(comment) @comment
((unary_operator operand: (call target: (_) @_attribute)) @comment (#match? @_attribute "^(doc|typedoc)$"))
((unary_operator operand: (call target: (_) @_attribute)) @decorator (#match? @_attribute "^(spec|impl|deprecated|tag)$"))
(call target: (_) @_import (arguments . (alias) @import) (#match? @_import "^(alias|import|require|use)$"))
(anonymous_function) @scope

((call target: (_) @_keyword (arguments . (alias) @name) (do_block) @body) @module (#match? @_keyword "^def(module|protocol|impl)$"))
((call
  target: (identifier) @_keyword
  (arguments . [
    (identifier) @name
    (call target: (_) @name)
    (unary_operator operator: _ @name)
    (binary_operator
      left: [(identifier) @name (call target: (_) @name) (unary_operator operator: _ @name) (binary_operator operator: _ @name)]
      operator: "when")] @head)) @function
  (#match? @_keyword "^def(p|macrop?|guardp?|delegate)?$"))
((call target: (identifier) @_keyword (arguments . (binary_operator operator: _ @name) @head)) @function
  (#not-eq? @name "when")
  (#match? @_keyword "^def(p|macrop?|guardp?|delegate)?$"))
((call target: (identifier) @name (arguments) @initial) @value (#match? @name "^def(struct|exception)$") (#set! role "names"))
((unary_operator operand: (call target: (_) @_attribute (arguments (binary_operator left: [(identifier) @name (call target: (_) @name)])))) @type
  (#match? @_attribute "^(typep?|opaque|callback|macrocallback)$"))
((unary_operator operator: "@" operand: (call target: (_) @name (arguments) @initial)) @value
  (#not-match? @name "^(\\w*doc|spec|impl|deprecated|tag|typep?|opaque|\\w*callback)$"))
((call target: (_) @_case (arguments . (string) @name) (do_block) @body) @test (#match? @_case "^(describe|test)$"))
