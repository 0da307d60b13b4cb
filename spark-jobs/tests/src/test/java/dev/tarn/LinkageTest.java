package dev.tarn;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * The jobs are compiled once, against the newest Spark and Iceberg. This finds what the pair under
 * test lacks, also on paths that no other test takes.
 */
class LinkageTest {
  private final Map<String, Optional<ClassNode>> classes = new HashMap<>();
  private final Set<String> faults = new TreeSet<>();

  @Test
  void everythingThatTheJobsCallOrImplementIsThere() {
    for (JavaClass own : ArchitectureTest.JOBS) {
      ClassNode type = read(own.getName().replace('.', '/')).orElseThrow();
      type.methods.forEach(method -> method.instructions.forEach(step -> check(type, step)));
      if (!Modifier.isAbstract(type.access)) {
        checkImplements(type);
      }
    }

    assertThat(classes).containsKey("org/apache/iceberg/Table");
    assertThat(faults).isEmpty();
  }

  /** Each call links, but in the Guava of Spark 3.5 the result is no Supplier of Java's. */
  @Test
  void aSupplierFromGuavaIsUsedAsGuavas() {
    assertThat(
            ArchitectureTest.JOBS.stream()
                .filter(own -> calls(own, "com.google.common.base.Suppliers")))
        .isNotEmpty()
        .noneMatch(own -> calls(own, "java.util.function.Supplier"));
  }

  private static boolean calls(JavaClass user, String owner) {
    return user.getMethodCallsFromSelf().stream()
        .anyMatch(call -> call.getTargetOwner().getName().equals(owner));
  }

  private void check(ClassNode user, AbstractInsnNode step) {
    if (step instanceof MethodInsnNode call) {
      checkCall(user, call.owner, call.name, call.desc, call.itf);
    } else if (step instanceof InvokeDynamicInsnNode lambda) {
      for (Object argument : lambda.bsmArgs) {
        if (argument instanceof Handle call && call.getTag() >= Opcodes.H_INVOKEVIRTUAL) {
          checkCall(user, call.getOwner(), call.getName(), call.getDesc(), call.isInterface());
        }
      }
    } else if (step instanceof FieldInsnNode use) {
      if (ancestry(use.owner).stream()
          .flatMap(type -> type.fields.stream())
          .noneMatch(field -> field.name.equals(use.name) && field.desc.equals(use.desc))) {
        faults.add(user.name + " reads " + use.owner + "." + use.name);
      }
    } else if (step instanceof TypeInsnNode use
        && !use.desc.startsWith("[")
        && read(use.desc).isEmpty()) {
      faults.add(user.name + " names " + use.desc);
    }
  }

  private void checkCall(
      ClassNode user, String owner, String name, String descriptor, boolean ofInterface) {
    if (owner.startsWith("[") || owner.startsWith("java/")) {
      return;
    }
    boolean sameKind =
        read(owner).filter(type -> Modifier.isInterface(type.access) == ofInterface).isPresent();
    boolean found =
        ancestry(owner).stream()
            .limit(name.equals("<init>") ? 1 : Long.MAX_VALUE)
            .flatMap(type -> type.methods.stream())
            .anyMatch(
                method ->
                    method.name.equals(name)
                        && method.desc.equals(descriptor)
                        && (owner.startsWith("dev/tarn/")
                            || (method.access & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0));
    if (!sameKind || !found) {
      faults.add(user.name + " calls " + owner + "." + name + descriptor);
    }
  }

  private void checkImplements(ClassNode type) {
    List<MethodNode> methods =
        ancestry(type.name).stream().flatMap(ancestor -> ancestor.methods.stream()).toList();
    for (MethodNode wanted : methods) {
      if (methods.stream()
          .filter(method -> method.name.equals(wanted.name) && method.desc.equals(wanted.desc))
          .allMatch(method -> Modifier.isAbstract(method.access))) {
        faults.add(type.name + " lacks " + wanted.name + wanted.desc);
      }
    }
  }

  /** The class first. */
  private List<ClassNode> ancestry(String name) {
    List<ClassNode> found = new ArrayList<>();
    read(name)
        .ifPresentOrElse(
            type -> {
              found.add(type);
              Stream.concat(Stream.ofNullable(type.superName), type.interfaces.stream())
                  .forEach(parent -> found.addAll(ancestry(parent)));
            },
            () -> faults.add(name + " is missing"));
    return found;
  }

  private Optional<ClassNode> read(String name) {
    return classes.computeIfAbsent(
        name,
        unknown -> {
          try (InputStream bytes = ClassLoader.getSystemResourceAsStream(name + ".class")) {
            if (bytes == null) {
              return Optional.empty();
            }
            ClassNode type = new ClassNode();
            new ClassReader(bytes).accept(type, 0);
            return Optional.of(type);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }
}
