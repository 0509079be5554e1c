//! The table of figures, and whether each goal is met.

use super::cases::{Benchmark, Goal};
use super::measure::Figures;

pub(super) const LEGEND: &str = "\
Times are medians of interleaved pairs, and the ratio is the median of each pair's own.
Memory is our process's peak, apart from Git and other children. Git counts our Git processes.";

pub(super) fn header() -> String {
    let names = ["case", "ours", "baseline", "", "pairs", "ratio", "memory", "Git", "goals"];
    line(&names.map(String::from))
}

pub(super) fn row(case: &Benchmark, figures: &Figures) -> String {
    let milliseconds = |seconds: f64| format!("{:.1} ms", seconds * 1000.0);
    let goals: Vec<_> = case.goals.iter().map(|goal| judge(*goal, figures)).collect();
    line(&[
        case.name.to_owned(),
        milliseconds(figures.ours.seconds),
        milliseconds(figures.baseline.seconds),
        case.baseline.to_owned(),
        figures.pairs.to_string(),
        format!("{:.2}×", figures.ratio),
        figures.ours.peak_megabytes.map_or("-".to_owned(), |peak| format!("{peak:.1} MB")),
        figures.git_calls.to_string(),
        goals.join("; "),
    ])
}

fn line([case, ours, baseline, what, pairs, ratio, memory, git, goals]: &[String; 9]) -> String {
    format!(
        "{case:18} {ours:>10} {baseline:>10} {what:16} {pairs:>5} {ratio:>7} {memory:>9} {git:>3}  {goals}"
    )
}

pub(super) fn judge(goal: Goal, figures: &Figures) -> String {
    let memory = figures.ours.peak_megabytes;
    let (goal, is_met) = match goal {
        Goal::Time(most) => (format!("{most}×"), Some(figures.ratio <= most)),
        Goal::Megabytes(most) => (format!("{most} MB"), memory.map(|peak| peak <= most)),
        Goal::Memory(most) => {
            let ratio = memory.zip(figures.baseline.peak_megabytes).map(|(ours, its)| ours / its);
            let measured = ratio.map(|ratio| format!(" ({ratio:.1}×)")).unwrap_or_default();
            (format!("{most}× memory{measured}"), ratio.map(|ratio| ratio <= most))
        }
        Goal::GitCalls(most) => (format!("{most} Git"), Some(figures.git_calls <= most)),
    };
    match is_met {
        Some(true) => format!("{goal} met"),
        Some(false) => format!("{goal} MISSED"),
        None => format!("{goal} not measured"),
    }
}
