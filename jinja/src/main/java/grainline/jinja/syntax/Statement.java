package grainline.jinja.syntax;

import grainline.core.Span;
import grainline.jinja.library.Namespace;
import grainline.jinja.value.JinjaException;
import grainline.jinja.value.Printer;
import grainline.jinja.value.Unknown;
import grainline.jinja.value.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement, which runs itself. */
interface Statement {
  /** Where control goes next. */
  enum Flow {
    NEXT,
    BREAK,
    CONTINUE
  }

  Flow run(Frame frame, Sink out);

  static Flow runAll(List<Statement> body, Frame frame, Sink out) {
    frame.budget().spend(body.size() >> 2);
    for (int i = 0; i < body.size(); i++) {
      Flow flow = body.get(i).run(frame, out);
      if (flow != Flow.NEXT) {
        return flow;
      }
    }
    return Flow.NEXT;
  }

  /** Gives a value to a name, a tuple of targets or a namespace's attribute. */
  static void assign(Expression target, Object value, Frame frame) {
    if (target instanceof Expression.Name name) {
      frame.set(name.name(), value);
    } else if (target instanceof Expression.Sequence targets) {
      int count = targets.items().size();
      List<Object> parts =
          value instanceof Unknown ? Collections.nCopies(count, value) : Values.items(value);
      if (parts.size() != count) {
        throw new JinjaException(
            "cannot unpack " + parts.size() + " values into " + count + " names");
      }
      for (int i = 0; i < count; i++) {
        assign(targets.items().get(i), parts.get(i), frame);
      }
    } else if (target instanceof Expression.Attribute member
        && member.owner().evaluate(frame) instanceof Namespace namespace) {
      namespace.attributes().put(member.name(), value);
    } else {
      throw new JinjaException("only a name or an attribute of a namespace() can be set");
    }
  }

  record Text(String text, int line, int offset) implements Statement {
    @Override
    public Flow run(Frame frame, Sink out) {
      out.literal(text, line, offset);
      return Flow.NEXT;
    }
  }

  record Print(Expression value, int line, Span tag) implements Statement {
    Print(Expression value, int line) {
      this(value, line, Span.NONE);
    }

    @Override
    public Flow run(Frame frame, Sink out) {
      frame.at(line);
      out.computed(Printer.text(value.evaluate(frame)), line, tag);
      return Flow.NEXT;
    }
  }

  /** An assignment, or with no target a {@code do}. */
  record Assign(@Nullable Expression target, Expression value, int line) implements Statement {
    @Override
    public Flow run(Frame frame, Sink out) {
      frame.at(line);
      Object result = value.evaluate(frame);
      if (target != null) {
        assign(target, result, frame);
      }
      return Flow.NEXT;
    }
  }

  record Branch(Expression test, List<Statement> body, int line) {}

  record If(List<Branch> branches, List<Statement> otherwise) implements Statement {
    @Override
    public Flow run(Frame frame, Sink out) {
      for (Branch branch : branches) {
        frame.at(branch.line());
        if (Values.isTrue(branch.test().evaluate(frame))) {
          return runAll(branch.body(), frame, out);
        }
      }
      return runAll(otherwise, frame, out);
    }
  }

  record Scoped(List<Statement> body) implements Statement {
    @Override
    public Flow run(Frame frame, Sink out) {
      return runAll(body, frame.child(), out);
    }
  }

  record Jump(Flow flow) implements Statement {
    @Override
    public Flow run(Frame frame, Sink out) {
      return flow;
    }
  }

  record For(
      Expression target,
      Expression source,
      @Nullable Expression test,
      List<Statement> body,
      List<Statement> otherwise,
      int line)
      implements Statement {
    @Override
    public Flow run(Frame frame, Sink out) {
      frame.at(line);
      return over(source.evaluate(frame), frame, out, 1);
    }

    Flow over(Object sequence, Frame frame, Sink out, int depth) {
      List<Object> items = new ArrayList<>();
      for (Object item : candidates(sequence, frame)) {
        frame.budget().spend(1);
        if (test == null || Values.isTrue(test.evaluate(turn(frame, item)))) {
          items.add(item);
        }
      }
      Loop loop = new Loop(this, frame, items, depth);
      while (loop.advance()) {
        Frame inner = turn(frame, loop.current());
        inner.set("loop", loop);
        if (runAll(body, inner, out) == Flow.BREAK) {
          break;
        }
      }
      return items.isEmpty() ? runAll(otherwise, frame.child(), out) : Flow.NEXT;
    }

    /** In {@code for x in unknown if x in known}, the known items are all that x can be. */
    private List<Object> candidates(Object sequence, Frame frame) {
      List<Object> items = Values.items(sequence);
      if (items.size() == 1
          && items.getFirst() instanceof Unknown unknown
          && test instanceof Expression.Comparison check
          && check.operators().equals(List.of("in"))
          && check.operands().getFirst().equals(target)
          && check.operands().getLast().evaluate(turn(frame, unknown)) instanceof List<?> known) {
        unknown.use();
        return Values.items(known);
      }
      return items;
    }

    private Frame turn(Frame outer, Object item) {
      Frame inner = outer.child();
      assign(target, item, inner);
      return inner;
    }
  }
}
