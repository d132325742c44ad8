//! What is given to others: the snippets that embed a link, and whether they could open it.

use warpscope_model::Link;

use crate::view::names;

names! {
    /// A way to embed the page.
    Snippet { Html: "HTML", Markdown: "Markdown", Jupyter: "Jupyter" }
}

impl Snippet {
    /// `base` is the page's address, and `height` is in pixels.
    pub fn text(self, link: &Link, base: &str, height: u32) -> String {
        let url = |embed| Link { embed, ..link.clone() }.url(base);
        let html = link.iframe(base, height);
        match self {
            Self::Html => html,
            Self::Markdown => {
                format!("{}\n\n[Open in Warpscope](<{}>)", html.lines().next().unwrap_or_default(), url(false))
            }
            Self::Jupyter => format!(
                "from IPython.display import IFrame\nIFrame(\"{}\", \"100%\", {height}, \
                 extras=['title=\"Warpscope\"', 'loading=\"lazy\"', 'allow=\"clipboard-write\"'])",
                url(true).replace('\\', "%5C")
            ),
        }
    }
}

/// Whether a URL's host is this computer or its own network. A file has none.
pub fn is_local_host(host: &str) -> bool {
    let octets: Option<Vec<u8>> = host.split('.').map(|part| part.parse().ok()).collect();
    match (octets.as_deref(), host.strip_prefix('[')) {
        (Some([0 | 10 | 127, ..] | [172, 16..=31, ..] | [192, 168, ..] | [169, 254, ..] | [100, 64..=127, ..]), _) => {
            true
        }
        (_, Some(address)) => ["::", "fc", "fd", "fe80"].iter().any(|prefix| address.starts_with(prefix)),
        _ => host.rsplit_once('.').is_none_or(|(_, top)| ["localhost", "local", "lan", "internal"].contains(&top)),
    }
}

#[test]
fn hosts_that_others_cannot_reach_are_local() {
    for host in ["", "localhost", "a.localhost", "laptop", "laptop.local", "127.0.0.1", "172.20.1.1", "[::1]"] {
        assert!(is_local_host(host), "{host}");
    }
    for host in ["example.org", "10.example.org", "local.example.org", "172.32.0.1", "[2001:db8::1]"] {
        assert!(!is_local_host(host), "{host}");
    }
}
