package grainline.sources;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DisclosureTest {
  @Test
  void aSharedReadingAnswersNewQuestionsOnlyForItsOwnFiles() {
    Disclosure base = Disclosure.unlimited();
    base.ask("early");
    base.share();

    assertThat(base.ask("early")).isTrue();
    assertThat(base.forOwnFiles(() -> base.ask("in a branch"))).isTrue();
    assertThat(base.ask("in a branch")).isTrue();
    assertThat(base.hasRefused()).isFalse();
    assertThat(base.ask("a guess")).isFalse();
    assertThat(base.hasRefused()).isTrue();
  }

  @Test
  void anEditGainsNothingByCallingItsFilesItsOwn() {
    Disclosure base = Disclosure.unlimited();
    base.share();
    Disclosure edit = base.limited();

    assertThat(edit.forOwnFiles(() -> edit.ask("a guess") || base.ask("a guess"))).isFalse();
  }
}
