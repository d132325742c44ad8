//! Every metric: as tables that explain themselves, or as the profilers would print them.

use warpscope_model::{Report, Section};
use warpscope_report::format;
use warpscope_state::{Action, ReportForm, Run, Shared};
use yew::prelude::*;

use crate::page::Page;
use crate::ui::{self, SaveMenu};

pub fn view(page: &Page, run: &Shared<Run>) -> Html {
    let report = &run.report;
    let forms = ReportForm::ALL.iter().map(|&form| (form, form.label().to_owned()));
    let text = if page.view.form == ReportForm::Nvprof { format::nvprof } else { format::text };
    let write = |form: fn(&Report) -> String| {
        let run = run.clone();
        Callback::from(move |_| form(&run.report))
    };
    let save = SaveMenu::new(page, "report")
        .format("Text", "txt", write(text))
        .format("CSV", "csv", write(format::csv))
        .format("JSON", "json", write(format::json));
    let table = |section: &Section| ui::table_card(page, &section.title, ui::metric_table(page, section.rows()));
    html! {
        <>
            <div class="heading">
                { ui::segments("Form of the report", forms, page.view.form, page.send.reform(Action::ShowForm)) }
                { save.view() }
            </div>
            if page.view.form == ReportForm::Tables {
                <div class="sections">
                    { for report.sections.iter().map(table) }
                    { ui::table_card(page, "As nvprof counts, per SM", ui::metric_table(page, &report.nvprof)) }
                </div>
            } else {
                { ui::scroller("Report text", html!(<pre class="printed">{ text(report) }</pre>)) }
            }
        </>
    }
}
