//! Every metric: as tables that explain themselves, or as the profilers would print them.

use warpscope_model::{Report, Section};
use warpscope_report::format;
use warpscope_state::{Action, ReportForm, Run, Shared};
use yew::prelude::*;

use crate::page::Page;
use crate::{glue, ui};

pub fn view(page: &Page, run: &Shared<Run>) -> Html {
    let report = &run.report;
    let forms = ReportForm::ALL.iter().map(|&form| (form, form.label().to_owned()));
    let text = if page.view.form == ReportForm::Nvprof { format::nvprof } else { format::text };
    let save = |name: &'static str, file: &'static str, write: fn(&Report) -> String| {
        let run = run.clone();
        let onclick = move |_| glue::save(file, &write(&run.report));
        html!(<button class="quiet" aria-label={format!("Save the report as {name}")} {onclick}>{ name }</button>)
    };
    let table = |section: &Section| ui::table_card(&section.title, ui::metric_table(page, section.rows()));
    html! {
        <>
            <div class="heading">
                { ui::segments("Form of the report", forms, page.view.form, page.send.reform(Action::ShowForm)) }
                <span class="save">
                    { save("Text", "report.txt", text) }{ save("CSV", "report.csv", format::csv) }{ save("JSON", "report.json", format::json) }
                </span>
            </div>
            if page.view.form == ReportForm::Tables {
                <div class="sections">
                    { for report.sections.iter().map(table) }
                    { ui::table_card("As nvprof counts, per SM", ui::metric_table(page, &report.nvprof)) }
                </div>
            } else {
                { ui::scroller("Report text", html!(<pre class="printed">{ text(report) }</pre>)) }
            }
        </>
    }
}
