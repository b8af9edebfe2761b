// Prints what go/types says each name in the current module refers to. judges.ts describes the result.
package main

import (
	"encoding/json"
	"fmt"
	"go/token"
	"go/types"
	"os"
	"path/filepath"

	"golang.org/x/tools/go/packages"
)

type definition struct {
	Place string   `json:"place"`
	Name  string   `json:"name"`
	Kind  string   `json:"kind"`
	Same  []string `json:"same"`
	Bases []string `json:"bases"`
}

type use struct {
	Place   string   `json:"place"`
	Name    string   `json:"name"`
	Targets []string `json:"targets"`
}

var positions = token.NewFileSet()

func placeOf(at token.Pos) string {
	root, _ := os.Getwd()
	position := positions.Position(at)
	file, _ := filepath.Rel(root, position.Filename)
	return fmt.Sprintf("%s:%d", file, position.Line)
}

// A parameter may stand on the line of a function that has its name.
func idOf(object types.Object) string {
	return fmt.Sprintf("%s:%d", placeOf(object.Pos()), positions.Position(object.Pos()).Column)
}

func describe(function *types.Func, interfaces []*types.Interface) definition {
	place := placeOf(function.Pos())
	described := definition{place, function.Name(), "function", []string{idOf(function)}, []string{}}
	receiver := function.Signature().Recv()
	if receiver == nil {
		return described
	}
	described.Kind = "method"
	for _, each := range interfaces {
		for method := range each.Methods() {
			if method.Name() == function.Name() &&
				(types.Implements(receiver.Type(), each) || types.Implements(types.NewPointer(receiver.Type()), each)) {
				described.Bases = append(described.Bases, idOf(method))
			}
		}
	}
	return described
}

func main() {
	loaded, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax, Tests: true, Fset: positions}, "./...")
	if err != nil {
		panic(err)
	}
	var interfaces []*types.Interface
	for _, each := range loaded {
		for _, typed := range each.TypesInfo.Types {
			if found, is := typed.Type.(*types.Interface); is && typed.IsType() {
				interfaces = append(interfaces, found)
			}
		}
	}
	definitions, uses := []definition{}, []use{}
	for _, each := range loaded {
		for _, object := range each.TypesInfo.Defs {
			if function, is := object.(*types.Func); is {
				definitions = append(definitions, describe(function, interfaces))
			}
		}
		for name, object := range each.TypesInfo.Uses {
			uses = append(uses, use{placeOf(name.Pos()), name.Name, []string{idOf(object)}})
		}
	}
	json.NewEncoder(os.Stdout).Encode(map[string]any{"definitions": definitions, "uses": uses})
}
