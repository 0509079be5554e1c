use super::parse;
use crate::Pipeline;
use crate::StatusUse::{self, Dropped, Result, Tested};

fn innermost(pipelines: Vec<Pipeline>) -> Vec<Pipeline> {
    let inside = |mut pipeline: Pipeline| match std::mem::take(&mut pipeline.commands[0].body) {
        body if body.is_empty() => vec![pipeline],
        body => innermost(body),
    };
    pipelines.into_iter().flat_map(inside).collect()
}

#[test]
fn a_command_s_place_has_its_redirections() {
    let rows: &[(&str, &[&str])] = &[
        (" é 'ü'  &&b;\tc # d", &["é 'ü'", "b", "c"]),
        ("2>e <in A=1 a b2>c 2>&1 | b >>f", &["2>e <in A=1 a b2>c 2>&1", "b >>f"]),
        ("> f; ! a", &["> f", "a"]),
        ("{ a; } 2>&1 >f | (b) <g", &["{ a; } 2>&1 >f", "(b) <g"]),
        ("a \\\n  b \\\n >c |\n  d", &["a \\\n  b \\\n >c", "d"]),
        ("a <<EOF | b c >d\ntext\nEOF\ne f", &["a <<EOF", "b c >d", "e f"]),
        ("a <<-'X' 2>&1 && b\n\tü\n\tX", &["a <<-'X' 2>&1", "b"]),
        (
            "if a; then if b; then c fi; fi; fi >d | e",
            &["if a; then if b; then c fi; fi; fi >d", "e"],
        ),
        (
            "for a in b; do c; done | while d; do e; done <f",
            &["for a in b; do c; done", "while d; do e; done <f"],
        ),
        ("time a | b", &["time a", "b"]),
        ("a <(b) > >(c); d <<< e", &["a <(b) > >(c)", "d <<< e"]),
        ("# a\nb\n# c\n  d", &["b", "d"]),
    ];
    for &(line, expected) in rows {
        let commands = parse(line).expect(line).into_iter().flat_map(|it| it.commands);
        assert_eq!(commands.map(|it| &line[it.span]).collect::<Vec<_>>(), expected, "{line}");
    }
}

#[test]
fn each_status_has_its_use() {
    let rows: &[(&str, &[StatusUse])] = &[
        ("a && b", &[Result, Result]),
        ("a && b; c\nd", &[Dropped, Dropped, Dropped, Result]),
        ("a && b || c && d", &[Tested, Tested, Result, Result]),
        ("! a; b; test $? = 1", &[Tested, Tested, Result]),
        ("if a; then b; c; else d; fi", &[Tested, Dropped, Result, Result]),
        ("a && break; b", &[Tested, Dropped, Result]),
        ("while a; do b; done", &[Tested, Dropped]),
        ("( (a || b) )", &[Tested, Result]),
    ];
    for &(line, expected) in rows {
        let pipelines = innermost(parse(line).expect(line));
        assert_eq!(pipelines.iter().map(|it| it.status).collect::<Vec<_>>(), expected, "{line}");
    }
}

#[test]
fn a_substitution_has_a_place_where_it_is_written_as_it_runs() {
    let line = r#"é="a$(b 'ü')" c `d` <(e) `f \$g`"#;
    let pipelines = parse(line).unwrap();
    let places = pipelines[0].commands[0].substitutions().map(|it| Some(&line[it.span.clone()?]));
    assert_eq!(places.collect::<Vec<_>>(), [Some("b 'ü'"), Some("d"), Some("e"), None]);
}
