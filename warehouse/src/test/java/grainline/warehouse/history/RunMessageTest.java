package grainline.warehouse.history;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunMessageTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = " ==> ",
      quoteCharacter = '^',
      textBlock =
          """
          Database Error in model a (models/a.sql) invalid input syntax for type integer: "fake" LINE 3: select 'fake' x ==> Database Error in model a (models/a.sql) invalid input syntax for type integer: …
          violates unique constraint "b_pkey" DETAIL: Key (who)=(fake) already exists. ==> violates unique constraint "b_pkey" DETAIL: Key (who)=… already exists.
          null value in column "id" of relation "b" violates not-null constraint DETAIL: Failing row contains (null, Fa (ke) Name, 70707). ==> null value in column "id" of relation "b" violates not-null constraint DETAIL: Failing row contains ….
          100038 (22018): Numeric value 'O'Fake' is not recognized ==> 100038 (22018): Numeric value …
          SQL compilation error: error line 3 at position 7 invalid identifier 'O.TOTAL' ==> SQL compilation error: error line 3 at position 7 invalid identifier 'O.TOTAL'
          Duplicate row detected during DML action Row Values: [70707, "fake"] ==> Duplicate row detected during DML action Row Values: …
          Bad int64 value: fake 70707 ==> Bad int64 value: …
          Unrecognized name: totl at [3:7] ==> Unrecognized name: totl at …
          Catalog Error: Table with name ordrs does not exist! ==> Catalog Error: Table with name ordrs does not exist!
          [CAST_INVALID_INPUT] The value 'fake' of the type "STRING" cannot be cast ==> [CAST_INVALID_INPUT] The value … of the type … cannot be cast
          requests.exceptions.HTTPError: Forbidden for https://hooks.example.invalid/fake?a=fake ==> requests.exceptions.HTTPError: Forbidden for …
          password authentication failed for user "fake" ==> password authentication failed for user …
          Could not convert string 'a value that was cut sh… ==> Could not convert string …
          Failed to run update people set name = null ==> Failed to run …
          Got 3 results, configured to fail if != 0 ==> Got 3 results, configured to fail if != 0
          The warehouse was locked by another process ==> The warehouse was locked by another process
          a task before it failed ==> a task before it failed
          INSERT 0 5 ==> INSERT 0 5
          """)
  void aMessageKeepsItsKindAndItsNames(String message, String kept) {
    assertThat(RunMessage.reduced(message)).isEqualTo(kept);
    assertThat(RunMessage.reduced(kept)).isEqualTo(kept);
  }

  @Test
  void aLongMessageIsCutShortOnce() {
    String kept = RunMessage.reduced("the column \"id\" is bad: 'fake'\n".repeat(5000));
    assertThat(kept).hasSizeBetween(250, 300).doesNotContain("fake");
    assertThat(RunMessage.reduced(kept)).isEqualTo(kept);
  }
}
