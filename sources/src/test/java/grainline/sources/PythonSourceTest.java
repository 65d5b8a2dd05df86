package grainline.sources;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PythonSourceTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      true  | x = f(1)            | # why~x = f(1)  # one~~
      true  | x = f(1, [2])       | x = f(~  1,  # one~  [2,],~)
      true  | x = 'a' + b         | x = (~  "a"~  + b~)
      true  | if a:~  b~  c       | if a:~        b~~        # then~        c
      true  | from a import b, c  | from a import (~  b,~  c,~)
      false | x = a + b           | x = a - b
      false | x = (a + b) * c     | x = a + b * c
      false | x = (a,)            | x = (a)
      false | x[a,]               | x[a]
      false | x = 'a # b'         | x = 'a # c'
      false | x = 'a b'           | x = 'a  b'
      false | x = '{a}'           | x = f'{a}'
      false | if a:~  b~  c       | if a:~  b~c
      false | if a:~  b~  c       | if a:~  b~    c
      false | x = f(1             | x = f(2
      """)
  void onlyMeaningChangesTheDigest(boolean same, String before, String after) {
    assertThat(
            PythonSource.digest(before.replace('~', '\n'))
                .equals(PythonSource.digest(after.replace('~', '\n'))))
        .isEqualTo(same);
  }
}
