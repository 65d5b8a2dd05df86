package grainline.app;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.methods;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import grainline.core.Diagnostic;
import grainline.graph.Node;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
  private static final JavaClasses CODE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("grainline");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      core      | core
      io        | io core
      sql       | sql core
      jinja     | jinja core
      graph     | graph core io
      warehouse | warehouse core io sql
      sources   | sources core io sql jinja graph warehouse
      compiler  | compiler sources core io sql jinja graph warehouse
      documents | documents core io graph warehouse
      code      | code core io sql graph
      diff      | diff compiler sources core sql graph
      workspace | workspace diff documents code compiler sources core io sql graph warehouse
      tools     | tools workspace diff documents code compiler sources core io sql graph warehouse
      agent     | agent tools workspace documents compiler sources core io sql graph warehouse
      app       | app agent tools workspace documents compiler sources core io sql graph
      api       | api agent tools workspace compiler core io
      """)
  void aModuleUsesOnlyWhatIsBelowIt(String module, String allowed) {
    String[] packages =
        Arrays.stream(allowed.split(" "))
            .map(name -> "grainline." + name + "..")
            .toArray(String[]::new);
    classes()
        .that()
        .resideInAPackage("grainline." + module + "..")
        .should()
        .onlyDependOnClassesThat(
            JavaClass.Predicates.resideInAnyPackage(packages)
                .or(JavaClass.Predicates.resideOutsideOfPackage("grainline..")))
        .allowEmptyShould(true)
        .check(CODE);
  }

  @Test
  void toolsDoNotKnowEachOther() {
    slices()
        .matching("grainline.tools.(*)")
        .should()
        .notDependOnEachOther()
        .ignoreDependency(
            DescribedPredicate.alwaysTrue(),
            JavaClass.Predicates.resideInAnyPackage(
                "grainline.tools.frame", "grainline.tools.answer"))
        .check(CODE);
  }

  @Test
  void diffDoesNotParseBindOrRead() {
    noClasses()
        .that()
        .resideInAPackage("grainline.diff..")
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "java\\.(io|nio|net|sql)\\..*|grainline\\.sql\\.(bind\\..*|parse\\.(?!ScriptStatement).*)")
        .orShould()
        .callMethodWhere(
            DescribedPredicate.describe(
                "parses SQL",
                call ->
                    call.getTargetOwner().getSimpleName().equals("SqlAnalyzer")
                        && call.getTarget().getRawParameterTypes().size() > 1))
        .check(CODE);
  }

  @Test
  void nothingBelowTheToolsReadsADisplayAttribute() {
    noClasses()
        .that()
        .resideOutsideOfPackages(
            "grainline.tools..", "grainline.agent..", "grainline.app..", "grainline.api..")
        // These store or export every attribute as it is.
        .and()
        .haveNameNotMatching(
            ".*\\.(Node|Property|GraphWriter|LibraryWriter|Projection|read\\.Draft)")
        .should()
        .callMethod(Node.class, "attribute", String.class)
        .orShould()
        .accessTargetWhere(
            DescribedPredicate.describe(
                "looks inside an attribute",
                access ->
                    access.getTargetOwner().isEquivalentTo(Node.Attribute.class)
                        && access.getName().matches("name|value")
                        && !access.getOriginOwner().isEquivalentTo(Node.Attribute.class)))
        .check(CODE);
  }

  /** A message may be passed on within another, but no line below the tools looks inside one. */
  @Test
  void nothingBelowTheToolsTakesAMessageApart() {
    noClasses()
        .that()
        .resideOutsideOfPackages(
            "grainline.tools..",
            "grainline.agent..",
            "grainline.app..",
            "grainline.api..",
            "grainline.core..")
        .should()
        .callMethodWhere(
            DescribedPredicate.describe(
                "searches a diagnostic's message",
                call ->
                    call.getTarget()
                            .getName()
                            .matches(
                                "startsWith|endsWith|contains|indexOf|substring|split|matches|matcher|replace(All|First)")
                        && call.getTargetOwner()
                            .getName()
                            .matches("java\\.lang\\.String|java\\.util\\.regex\\.Pattern")
                        && call.getOrigin().getMethodCallsFromSelf().stream()
                            .anyMatch(
                                other ->
                                    other.getLineNumber() == call.getLineNumber()
                                        && other.getName().equals("message")
                                        && other
                                            .getTargetOwner()
                                            .isEquivalentTo(Diagnostic.class))))
        .check(CODE);
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("grainline.(**)").should().beFreeOfCycles().check(CODE);
  }

  @Test
  void thePureModulesDoNoInputOrOutput() {
    noClasses()
        .that()
        .resideInAnyPackage("grainline.core..", "grainline.sql..", "grainline.jinja..")
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "java\\.(nio\\.file|sql)\\..*|java\\.net\\.(URL|Socket|http.*)|java\\.io\\.File.*|java\\.lang\\.(Process.*|Runtime)")
        .check(CODE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
      java.net.http.*|java.net.*URLConnection  ; grainline.io.http.Http
      java.lang.ProcessBuilder.*               ; grainline.io.process.Subprocess
      java.net.URLClassLoader                  ; grainline.io.plugin.Plugins
      """)
  void aFacilityHasOneHome(String used, String home) {
    noClasses()
        .that()
        .doNotHaveFullyQualifiedName(home)
        .should()
        .dependOnClassesThat()
        .haveNameMatching(used)
        .check(CODE);
  }

  @Test
  void filesAreReplacedInOnePlace() {
    noClasses()
        .that()
        .doNotHaveSimpleName("AtomicFiles")
        .should()
        .accessField(StandardCopyOption.class, "ATOMIC_MOVE")
        .check(CODE);
  }

  @Test
  void onlyIoOpensARepository() {
    noClasses()
        .that()
        .resideOutsideOfPackage("grainline.io.snapshot")
        .should()
        .dependOnClassesThat()
        .haveNameMatching("org\\.eclipse\\.jgit\\.(api|lib|storage|revwalk|treewalk|dircache)\\..*")
        .check(CODE);
  }

  @Test
  void repositoriesAreReadWithJGitUnlessTheProgramIsNeeded() {
    noClasses()
        .that()
        .haveNameNotMatching(
            ".*\\.(Git|Clones|Follower|BeforeCommit|SetupTool|Changes|HistoryCases)")
        .should()
        .callMethodWhere(
            DescribedPredicate.describe(
                "runs git",
                call ->
                    call.getTargetOwner().getName().equals("grainline.io.snapshot.Git")
                        && !call.getName().equals("top")))
        .check(CODE);
  }

  @Test
  void onlyOneClassTellsEncodingsApart() {
    noClasses()
        .that()
        .doNotHaveSimpleName("TextDecoder")
        .should()
        .callMethod(Charset.class, "newDecoder")
        .orShould()
        .accessField(StandardCharsets.class, "UTF_16LE")
        .check(CODE);
  }

  @Test
  void thereIsOneJsonMapper() {
    noClasses()
        .that()
        .resideOutsideOfPackages("grainline.io.json", "grainline.lake..")
        .should()
        .callConstructor(ObjectMapper.class)
        .orShould()
        .callConstructor(JsonFactory.class)
        .check(CODE);
  }

  @Test
  void aTemplateCannotReachJava() {
    noClasses()
        .that()
        .resideInAPackage("grainline.jinja..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("java.lang.reflect..")
        .check(CODE);
  }

  @Test
  void theApiShowsNoInternalType() {
    methods()
        .that()
        .arePublic()
        .and()
        .areDeclaredInClassesThat()
        .resideInAPackage("grainline.api")
        .should()
        .haveRawReturnType(
            JavaClass.Predicates.resideInAPackage("grainline.api")
                .or(JavaClass.Predicates.resideOutsideOfPackage("grainline..")))
        .check(CODE);
  }
}
