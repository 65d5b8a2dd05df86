package grainline.core;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SourceMapTest {
  private static final SourceMap MAP = SourceMap.verbatim("select key\nfrom t", 3, 100);

  @Test
  void aReplacedPartIsNoLongerVerbatim() {
    SourceMap map = MAP.replaced(new Span(7, 10), 8);
    assertThat(map.verbatim(new Span(0, 6))).contains(new Span(100, 106));
    assertThat(map.verbatim(new Span(7, 15))).isEmpty();
    assertThat(map.origin(new Span(8, 9))).contains(new Span(107, 110));
    assertThat(map.verbatim(new Span(16, 20))).contains(new Span(111, 115));
    assertThat(map.line(15)).isEqualTo(3);
    assertThat(map.line(16)).isEqualTo(4);
  }

  @Test
  void insertedTextHasALineAndNoOrigin() {
    SourceMap map = MAP.replaced(Span.NONE, 5);
    assertThat(map.line(0)).isEqualTo(3);
    assertThat(map.origin(new Span(0, 8))).isEmpty();
    assertThat(map.verbatim(new Span(5, 11))).contains(new Span(100, 106));
  }
}
