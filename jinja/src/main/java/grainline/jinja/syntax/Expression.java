package grainline.jinja.syntax;

import grainline.jinja.library.Operators;
import grainline.jinja.value.Arguments;
import grainline.jinja.value.Tuple;
import grainline.jinja.value.Undefined;
import grainline.jinja.value.Unknown;
import grainline.jinja.value.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** An expression, which evaluates itself. */
interface Expression {
  Object evaluate(Frame frame);

  record Literal(Object value) implements Expression {
    @Override
    public Object evaluate(Frame frame) {
      return value;
    }
  }

  record Name(String name) implements Expression {
    @Override
    public Object evaluate(Frame frame) {
      return frame.get(name);
    }
  }

  record Sequence(List<Expression> items, boolean tuple) implements Expression {
    @Override
    public Object evaluate(Frame frame) {
      List<Object> values = new ArrayList<>(items.size());
      for (Expression item : items) {
        values.add(item.evaluate(frame));
      }
      return tuple ? new Tuple(values) : values;
    }
  }

  record Dict(List<Expression> keys, List<Expression> values) implements Expression {
    @Override
    public Object evaluate(Frame frame) {
      Map<Object, Object> map = new LinkedHashMap<>();
      for (int i = 0; i < keys.size(); i++) {
        map.put(keys.get(i).evaluate(frame), values.get(i).evaluate(frame));
      }
      return map;
    }
  }

  record Attribute(Expression owner, String name) implements Expression {
    @Override
    public Object evaluate(Frame frame) {
      return frame.evaluation().operations().attribute(owner.evaluate(frame), name);
    }
  }

  record Item(Expression owner, Expression key) implements Expression {
    @Override
    public Object evaluate(Frame frame) {
      return frame.evaluation().operations().item(owner.evaluate(frame), key.evaluate(frame));
    }
  }

  record Slice(Expression owner, Expression start, Expression stop, Expression step)
      implements Expression {
    @Override
    public Object evaluate(Frame frame) {
      return frame
          .budget()
          .made(
              frame
                  .evaluation()
                  .operations()
                  .slice(
                      owner.evaluate(frame),
                      start.evaluate(frame),
                      stop.evaluate(frame),
                      step.evaluate(frame)));
    }
  }

  record Binary(String operator, Expression left, Expression right) implements Expression {
    @Override
    public Object evaluate(Frame frame) {
      return frame
          .budget()
          .made(
              frame
                  .evaluation()
                  .operations()
                  .operate(operator, left.evaluate(frame), right.evaluate(frame)));
    }
  }

  record Logical(boolean and, Expression left, Expression right) implements Expression {
    @Override
    public Object evaluate(Frame frame) {
      Object first = left.evaluate(frame);
      return Values.isTrue(first) == and ? right.evaluate(frame) : first;
    }
  }

  record Not(Expression operand) implements Expression {
    @Override
    public Object evaluate(Frame frame) {
      return !Values.isTrue(operand.evaluate(frame));
    }
  }

  record Comparison(List<Expression> operands, List<String> operators) implements Expression {
    @Override
    public Object evaluate(Frame frame) {
      Object left = operands.getFirst().evaluate(frame);
      for (int i = 0; i < operators.size(); i++) {
        Object right = operands.get(i + 1).evaluate(frame);
        String operator = operators.get(i);
        frame
            .budget()
            .spend(
                right instanceof List<?> items
                    ? items.size() >> 4
                    : right instanceof String text ? text.length() >> 8 : 0);
        Object result = frame.evaluation().operations().compare(operator, left, right);
        if (result instanceof Unknown unknown) {
          unknown.use();
          result = guess(operator, left, right);
        }
        if (!Values.isTrue(result)) {
          return false;
        }
        left = right;
      }
      return true;
    }

    /**
     * An unknown is taken to be ordinary: a count of ten, or a value on no list, or a list with
     * all.
     */
    private static Object guess(String operator, Object left, Object right) {
      if (operator.endsWith("in")) {
        return operator.equals("in") != left instanceof Unknown;
      }
      if (left instanceof Number || right instanceof Number) {
        return Operators.compare(
            operator, left instanceof Number ? left : 10L, right instanceof Number ? right : 10L);
      }
      return !operator.equals("==");
    }
  }

  record Conditional(Expression test, Expression then, Expression otherwise) implements Expression {
    @Override
    public Object evaluate(Frame frame) {
      return (Values.isTrue(test.evaluate(frame)) ? then : otherwise).evaluate(frame);
    }
  }

  record Filter(Expression operand, String name, ArgumentList arguments) implements Expression {
    @Override
    public Object evaluate(Frame frame) {
      Object value = operand.evaluate(frame);
      frame.evaluation().host().filtering(name);
      return frame
          .budget()
          .made(frame.evaluation().operations().filter(name, value, arguments.evaluate(frame)));
    }
  }

  record Is(Expression operand, String name, ArgumentList arguments) implements Expression {
    @Override
    public Object evaluate(Frame frame) {
      return frame
          .evaluation()
          .operations()
          .test(name, operand.evaluate(frame), arguments.evaluate(frame));
    }
  }

  record Call(Expression callee, ArgumentList arguments, int line) implements Expression {
    @Override
    public Object evaluate(Frame frame) {
      Expression head = callee instanceof Attribute member ? member.owner() : callee;
      Object target = head.evaluate(frame);
      Arguments values = arguments.evaluate(frame);
      frame.at(line);
      frame.budget().spend(1);
      if (target instanceof Undefined && head instanceof Name root) {
        return frame
            .evaluation()
            .host()
            .callUndefined(
                callee instanceof Attribute member
                    ? root.name() + "." + member.name()
                    : root.name(),
                values);
      }
      return frame
          .budget()
          .made(
              callee instanceof Attribute member
                  ? frame.evaluation().operations().invoke(target, member.name(), values)
                  : frame.evaluation().operations().call(target, values));
    }
  }

  /** The text that a block's statements write. */
  record Capture(List<Statement> body) implements Expression {
    @Override
    public Object evaluate(Frame frame) {
      Sink sink = new Sink(false, frame.budget());
      Statement.runAll(body, frame.child(), sink);
      return sink.text();
    }
  }

  /** A macro that sees the variables around it. */
  record Closure(MacroDefinition macro) implements Expression {
    @Override
    public Object evaluate(Frame frame) {
      return macro.bind(frame);
    }
  }
}
