package grainline.io.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class YamlTest {
  @Test
  void readsScalarsAsDbtDoes() {
    assertThat(Yaml.parse("[yes, Off, 'no', y, 010, 1_000, 1.5, 1e3, 2024-01-01, !!str 5]").plain())
        .isEqualTo(List.of(true, false, "no", "y", 8L, 1000L, 1.5, "1e3", "2024-01-01", "5"));
  }

  @Test
  void ownKeysAndEarlierMergesWin() {
    Yaml root = Yaml.parse("a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc:\n  x: 3\n  <<: [*a, *b]\n");
    assertThat(root.get("c").plain()).isEqualTo(Map.of("x", 3L, "y", 1L, "z", 2L));
    assertThat(root.get("c").line()).isEqualTo(3);
    assertThat(root.get("c").get("x").line()).isEqualTo(4);
  }

  @Test
  void namesDuplicateKeysAndKeepsTheLast() {
    Yaml.Document document = Yaml.document("a: 1\na: 2\n");
    assertThat(document.root().get("a").text()).isEqualTo("2");
    assertThat(document.duplicates()).containsExactly(new Yaml.Duplicate("a", 2));
  }

  @Test
  void brokenTextGivesItsLineAndNoContent() {
    assertThatThrownBy(() -> Yaml.parse("a: 1\npassword: hunter2: x\n"))
        .isInstanceOfSatisfying(YamlException.class, e -> assertThat(e.line()).isEqualTo(2))
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void aNoBreakSpaceIsNamedOnlyWhereItBreaksTheForm() {
    assertThatThrownBy(() -> Yaml.parse("a:\u00a01\n\nb: 2\n"))
        .hasMessageContaining("Line 1 has a no-break space");
    assertThatThrownBy(() -> Yaml.parse("a: 1\u00a0kg\nb: c: d\n"))
        .hasMessageNotContaining("no-break");
  }

  @Test
  void boundsAliasesAndNesting() {
    StringBuilder text = new StringBuilder("a0: &a0 [x, x]\n");
    for (int i = 1; i < 40; i++) {
      text.append("a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1));
    }
    assertThatThrownBy(() -> Yaml.parse(text.toString())).hasMessageContaining("aliases expand");
    assertThatThrownBy(() -> Yaml.parse("[".repeat(5000))).hasMessageContaining("nested");
  }
}
