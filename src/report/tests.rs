use super::OutputFormat;
use crate::testing::{check, files, rendered};

fn render(body: &str, format: OutputFormat) -> String {
    let text = format!("GURPS data file (this MUST be the first line!)\r{}{body}", "\r".repeat(98));
    rendered(&check(&files(&[("A.DTA", text)]), "A.DTA"), format)
}

#[test]
fn every_renderer_shows_the_true_line_and_column_of_a_clipped_line() {
    let body = format!("type equipment\r Saga; {}; lots; {}", "é".repeat(700), ";".repeat(200));
    for format in [OutputFormat::Pretty, OutputFormat::Full, OutputFormat::Concise] {
        let text = render(&body, format);
        assert!(text.contains("A.DTA:101:710"), "{text}");
        assert!(text.lines().all(|line| line.chars().count() < 130), "{text}");
    }
    assert!(
        render(&body, OutputFormat::Json)
            .contains(r#""line":101,"column":710,"end_line":101,"end_column":714"#)
    );
}

#[test]
fn pretty_output_numbers_each_place_and_keeps_its_margin_straight() {
    let text = render("type bonus\r Luck\r Luck", OutputFormat::Pretty);
    let lines: Vec<&str> = text.lines().map(str::trim_end).collect();
    assert_eq!(lines[1..4], ["     ╭─[ A.DTA:102:2 ]", "     │", " 102 │  Luck"]);
    assert!(lines.contains(&"     ├─[ A.DTA:101:2 ]") && lines.contains(&" 101 │  Luck"), "{text}");
    assert!(lines.contains(&"─────╯"), "{text}");
}

#[test]
fn escape_sequences_in_data_reach_no_terminal() {
    for format in [OutputFormat::Pretty, OutputFormat::Full, OutputFormat::Concise] {
        assert!(render("type \x1B[2Jboom", format).contains("<U+001B>[2Jboom"));
    }
}
