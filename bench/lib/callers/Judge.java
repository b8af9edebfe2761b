// Prints what javac says each method's name in the files given refers to, one JSON object a line.
import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.file.Path;
import java.util.*;
import javax.lang.model.element.*;
import javax.tools.*;

public class Judge {
  static JavacTask task;
  static Trees trees;

  static String idOf(Element method) {
    return "\"" + method.getEnclosingElement() + "#" + method.getSimpleName() + "\"";
  }

  static void addBases(ExecutableElement method, TypeElement type, Set<String> bases) {
    for (var parent : task.getTypes().directSupertypes(type.asType())) {
      var base = (TypeElement) task.getTypes().asElement(parent);
      for (var member : base.getEnclosedElements())
        if (member.getSimpleName().equals(method.getSimpleName()) && trees.getTree(member) != null) bases.add(idOf(member));
      addBases(method, base, bases);
    }
  }

  static class Printer extends TreePathScanner<Void, Void> {
    String placeOf(long offset) {
      var unit = getCurrentPath().getCompilationUnit();
      var file = Path.of("").toAbsolutePath().relativize(Path.of(unit.getSourceFile().toUri()));
      return "\"place\":\"" + file + ":" + unit.getLineMap().getLineNumber(offset) + "\"";
    }

    public Void scan(Tree tree, Void unused) {
      if (tree == null) return null;
      var path = new TreePath(getCurrentPath(), tree);
      if (trees.getElement(path) instanceof ExecutableElement method && method.getKind() == ElementKind.METHOD) print(tree, method);
      return super.scan(tree, unused);
    }

    void print(Tree tree, ExecutableElement method) {
      var unit = getCurrentPath().getCompilationUnit();
      var name = "\"name\":\"" + method.getSimpleName() + "\"";
      var named = tree instanceof MethodTree declared ? declared.getReturnType() : tree;
      long end = trees.getSourcePositions().getEndPosition(unit, named);
      if (end < 0 || tree instanceof MethodInvocationTree) return;
      if (tree instanceof MethodTree) {
        var bases = new TreeSet<String>();
        addBases(method, (TypeElement) method.getEnclosingElement(), bases);
        var kind = method.getModifiers().contains(Modifier.STATIC) ? "function" : "method";
        System.out.printf("{%s,%s,\"kind\":\"%s\",\"same\":[%s],\"bases\":%s}%n", placeOf(end), name, kind, idOf(method), bases);
      } else System.out.printf("{%s,%s,\"targets\":[%s]}%n", placeOf(end - 1), name, idOf(method));
    }
  }

  public static void main(String[] files) throws Exception {
    var compiler = ToolProvider.getSystemJavaCompiler();
    var manager = compiler.getStandardFileManager(null, null, java.nio.charset.StandardCharsets.UTF_8);
    var options = List.of("-proc:none", "-XDshould-stop.ifError=FLOW");
    task = (JavacTask) compiler.getTask(null, manager, problem -> {}, options, null, manager.getJavaFileObjects(files));
    trees = Trees.instance(task);
    var units = task.parse();
    task.analyze();
    for (var unit : units) new Printer().scan(new TreePath(unit), null);
  }
}
