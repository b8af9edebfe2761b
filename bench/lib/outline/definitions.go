// Prints each file's functions, types, fields and values, by Go's own parser. The file names come on stdin.
package main

import (
	"bufio"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
)

func main() {
	files := [][]map[string]any{}
	for names := bufio.NewScanner(os.Stdin); names.Scan(); {
		positions := token.NewFileSet()
		file, err := parser.ParseFile(positions, names.Text(), nil, 0)
		if err != nil {
			panic(err)
		}
		found := []map[string]any{}
		add := func(name string, node ast.Node, parameters []string) {
			start, end := positions.PositionFor(node.Pos(), false), positions.PositionFor(node.End(), false)
			found = append(found, map[string]any{"name": name, "start": start.Line, "end": end.Line, "parameters": parameters})
		}
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				parameters := []string{}
				for _, field := range node.Type.Params.List {
					for _, name := range field.Names {
						parameters = append(parameters, name.Name)
					}
				}
				add(node.Name.Name, node, parameters)
				return false
			case *ast.TypeSpec:
				add(node.Name.Name, node, []string{})
				if fields, ok := node.Type.(*ast.StructType); ok {
					for _, field := range fields.Fields.List {
						for _, name := range field.Names {
							add(name.Name, field, []string{})
						}
					}
				}
			case *ast.ValueSpec:
				for _, name := range node.Names {
					add(name.Name, node, []string{})
				}
			case *ast.FuncLit:
				return false
			}
			return true
		})
		files = append(files, found)
	}
	json.NewEncoder(os.Stdout).Encode(files)
}
