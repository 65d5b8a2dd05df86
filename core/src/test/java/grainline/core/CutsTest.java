package grainline.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class CutsTest {
  private final Cuts cuts = new Cuts();

  @Test
  void thePhraseStaysCutAndItsRestIsKept() {
    String text = cuts.during(() -> "reads " + Phrases.some(List.of("a", "b", "c"), 1));
    assertThat(text).isEqualTo("reads a and 2 more");
    assertThat(cuts.endingAt(text, text.length())).containsExactly("a and 2 more");
    assertThat(cuts.rest("a and 2 more")).containsExactly("b", "c");
  }

  @Test
  void aPhraseThatStandsForTwoListsHasNoRest() {
    cuts.during(() -> Phrases.some(List.of("a", "b"), 1) + Phrases.some(List.of("a", "c"), 1));
    assertThat(cuts.rest("a and 1 more")).isEmpty();
  }

  @Test
  void aListThatWasCutBeforeHasNoRest() {
    assertThat(cuts.rest(cuts.during(() -> Phrases.some(List.of("a", "b"), 1, 5)))).isEmpty();
  }

  @Test
  void whatIsCutAfterTheWorkIsNotSeen() {
    cuts.during(() -> "");
    assertThat(cuts.rest(Phrases.some(List.of("a", "b"), 1))).isEmpty();
  }
}
