package grainline.jinja;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grainline.core.SourceMap;
import grainline.core.Span;
import grainline.jinja.syntax.Rendered;
import grainline.jinja.value.JinjaException;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PlacesTest {
  private static int lineOf(String word, Rendered rendered) {
    return rendered.map().line(rendered.text().indexOf(word));
  }

  @Test
  void outputMapsToTheLinesAsWritten() {
    Rendered rendered =
        Templates.render(
            "{# one\ntwo #}\n{%- for i in [1, 2] -%}\n\nitem{{ i }}\n{% endfor %}\n{{ long() }}\nlast",
            "{% macro long() %}a\nb\nmade{% endmacro %}", Map.of());
    assertThat(Stream.of("item1", "item2", "made", "last").map(word -> lineOf(word, rendered)))
        .containsExactly(5, 5, 7, 8);
  }

  @Test
  void outputMapsToOffsetsAndKnowsWhatIsVerbatim() {
    String source =
        "{# a #}select {%- for i in [1, 2] %} total_{{- i -}} ,{% endfor %} {% raw %}{{x}}{% endraw %}{% filter upper %}a{% endfilter %}";
    Rendered rendered = Templates.render(source, "", Map.of());
    assertThat(rendered.text()).isEqualTo("select total_1, total_2, {{x}}A");
    SourceMap map = rendered.map();
    assertThat(map.verbatim(new Span(0, 6)).orElseThrow().of(source)).isEqualTo("select");
    assertThat(map.verbatim(new Span(16, 21))).isEqualTo(map.verbatim(new Span(7, 12))).isPresent();
    assertThat(map.verbatim(new Span(16, 23))).isEmpty();
    assertThat(map.origin(new Span(16, 23)).orElseThrow().of(source)).isEqualTo("total_{{- i -}}");
    assertThat(map.verbatim(new Span(25, 30)).orElseThrow().of(source)).isEqualTo("{{x}}");
    assertThat(map.origin(new Span(30, 31)).orElseThrow().of(source))
        .startsWith("{% filter upper %}a{% endfilter");
  }

  @Test
  void anErrorNamesTheTemplatesLineAndTheMacros() {
    assertThatThrownBy(
            () ->
                Templates.render(
                    "\n\n{{ f() }}", "\n{% macro f() %}\n\n{{ 1 / 0 }}{% endmacro %}", Map.of()))
        .isInstanceOfSatisfying(JinjaException.class, e -> assertThat(e.line()).isEqualTo(3))
        .hasMessage("division by zero (in the macro f, macros.sql:4)");
  }

  @Test
  void anUnclosedBlockIsReportedWhereItOpens() {
    assertThatThrownBy(() -> Templates.text("a\n{% if x %}\nb\nc"))
        .isInstanceOfSatisfying(JinjaException.class, e -> assertThat(e.line()).isEqualTo(2));
  }

  @Test
  void aBrokenMacroSpoilsNoOther() {
    String library =
        "{# {% macro good() %}old{% endmacro %} #}{% macro bad() %}{{ 1 + }}{% macro good() %}{{ '{% endmacro %}' | length }}{% endmacro %}";
    assertThat(Templates.render("{{ good() }}", library, Map.of()).text()).isEqualTo("14");
  }
}
