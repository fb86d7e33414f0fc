//! The report as a picture: the register pressure along each function, and each call's dwords as boxes.

use amdgcn_codegen::Live;

use super::{CallReport, FunctionReport, Report, Shape};

const WIDTH: u32 = 1040;
const MARGIN: u32 = 20;
/// Where the boxes and the chart start.
const LEFT: u32 = 104;
const RIGHT: u32 = WIDTH - MARGIN;
const BOX_WIDTH: u32 = 76;
const BOX_GAP: u32 = 4;
const BOX_HEIGHT: u32 = 24;
const LINE_HEIGHT: u32 = 18;
const CHART_HEIGHT: u32 = 120;
/// The characters of a line of text that fit.
const COLUMNS: usize = 124;

const STYLE: &str = "text{font:12px 'DejaVu Sans Mono',monospace;fill:#1f2328;white-space:pre}\
    .title{font-size:15px;font-weight:bold}.call{font-weight:bold}.dim,.missed{fill:#59636e}.made{fill:#1a7f37}\
    .cell,.under{font-size:11px;text-anchor:middle}.under{fill:#59636e}.end{text-anchor:end}\
    rect{stroke:#59636e}.address{fill:#cfe4fb}.data{fill:#d3f0d8}.spare{fill:#eff1f3}.page{fill:#fff;stroke:none}\
    path{fill:none}.rule{stroke:#d1d9e0}.mark{stroke:#1a7f37}\
    path.vgprs{stroke:#0969da;stroke-width:1.5}text.vgprs{fill:#0969da}\
    path.sgprs{stroke:#bc4c00;stroke-width:1.5}text.sgprs{fill:#bc4c00}";

/// Picks one register file.
type Count = fn(&Live) -> u16;

impl Report {
    /// The report as a picture.
    pub fn svg(&self) -> String {
        draw(self)
    }
}

fn draw(report: &Report) -> String {
    let mut page = Page { body: String::new(), y: MARGIN };
    report.functions.iter().for_each(|function| page.function(function));
    let (body, height) = (page.body, page.y + MARGIN);
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{WIDTH}' height='{height}' viewBox='0 0 {WIDTH} {height}'>\n\
         <style>{STYLE}</style>\n<rect class='page' width='{WIDTH}' height='{height}'/>\n{body}</svg>\n"
    )
}

/// A picture that grows downwards.
struct Page {
    body: String,
    y: u32,
}

impl Page {
    fn function(&mut self, function: &FunctionReport) {
        self.line(MARGIN, "title", &function.name.escape_debug().to_string());
        self.line(MARGIN, "dim", &function.summary());
        if !function.pressure.is_empty() {
            self.chart(&function.pressure);
        }
        function.calls.iter().enumerate().for_each(|(index, call)| self.call(index, call));
        self.y += LINE_HEIGHT;
    }

    fn call(&mut self, index: usize, call: &CallReport) {
        self.y += 10;
        self.path("rule", &format!("M{MARGIN} {}H{RIGHT}", self.y));
        self.y += 4;
        self.line(MARGIN, "call", &call.title(index));
        self.shape("written", &call.shape, &[], None);
        for rewrite in &call.rewrites {
            let kind = if rewrite.made { "made" } else { "missed" };
            self.text(MARGIN, self.y + LINE_HEIGHT, "dim", kind);
            self.line(LEFT, kind, &rewrite.to_string());
        }
        for inst in &call.instructions {
            self.shape(
                "becomes",
                &inst.shape,
                inst.address_vgprs.as_deref().unwrap_or_default(),
                inst.data_vgpr,
            );
            self.line(LEFT, "dim", inst.assembly.as_ref().unwrap_or(&inst.variant));
        }
        if call.instructions.is_empty() {
            self.text(MARGIN, self.y + LINE_HEIGHT, "dim", "becomes");
            self.line(LEFT, "dim", "no instruction");
        }
    }

    /// The address dwords, a gap, and the data dwords, each over its register.
    fn shape(&mut self, label: &str, shape: &Shape, address_vgprs: &[u16], data_vgpr: Option<u16>) {
        let row_height = BOX_HEIGHT + if address_vgprs.is_empty() { 0 } else { 14 };
        self.y += 8;
        self.text(MARGIN, self.y + 16, "dim", label);
        let mut x =
            self.boxes(LEFT, "address", &shape.address, address_vgprs.iter().copied()) + BOX_WIDTH / 4;
        if x + shape.data.len() as u32 * BOX_WIDTH > RIGHT {
            (x, self.y) = (LEFT, self.y + row_height + 4);
        }
        self.boxes(x, "data", &shape.data, data_vgpr.into_iter().flat_map(|first| first..));
        self.y += row_height;
    }

    /// Returns where the row ends. A name with a bar in it is two halves.
    fn boxes(
        &mut self,
        mut x: u32,
        class: &str,
        dwords: &[String],
        mut vgprs: impl Iterator<Item = u16>,
    ) -> u32 {
        let y = self.y;
        for dword in dwords {
            let width = (BOX_WIDTH - BOX_GAP) / dword.split('|').count() as u32;
            for (left, name) in (x..).step_by(width as usize).zip(dword.split('|')) {
                let class = if name == "-" { "spare" } else { class };
                self.body += &format!(
                    "<rect class='{class}' x='{left}' y='{y}' width='{width}' height='{BOX_HEIGHT}'/>\n"
                );
                self.text(left + width / 2, y + 16, "cell", name.trim_start_matches('-'));
            }
            if let Some(vgpr) = vgprs.next() {
                self.text(x + (BOX_WIDTH - BOX_GAP) / 2, y + BOX_HEIGHT + 12, "under", &format!("v{vgpr}"));
            }
            x += BOX_WIDTH;
        }
        x
    }

    /// A step for each instruction, or for the fullest of those that share a pixel.
    fn chart(&mut self, pressure: &[Live]) {
        let columns: Vec<_> = pressure.chunks(pressure.len().div_ceil((RIGHT - LEFT) as usize)).collect();
        let x = |column: usize| LEFT + (RIGHT - LEFT) * column as u32 / columns.len() as u32;
        let most = |lives: &[Live], count: Count| u32::from(lives.iter().map(count).max().unwrap_or(0));
        let top = most(pressure, |live| live.sgprs.max(live.vgprs)).max(1).next_multiple_of(8);
        let bottom = self.y + LINE_HEIGHT + CHART_HEIGHT;
        let y = |registers: u32| bottom - CHART_HEIGHT * registers / top;

        for level in [0, top / 2, top] {
            self.path("rule", &format!("M{LEFT} {}H{RIGHT}", y(level)));
            self.text(LEFT - 8, y(level) + 4, "dim end", &level.to_string());
        }
        let calls = columns.iter().enumerate().filter(|(_, lives)| lives.iter().any(|live| live.is_image));
        let marks = calls.map(|(column, _)| format!("M{} {bottom}v8", x(column).midpoint(x(column + 1))));
        self.path("mark", &marks.collect::<String>());

        let files: [(_, _, Count); 2] =
            [("sgprs", "SGPRs", |live| live.sgprs), ("vgprs", "VGPRs", |live| live.vgprs)];
        for ((class, name, count), legend) in files.into_iter().zip([LEFT + 190, LEFT]) {
            let step =
                |(column, lives): (usize, &&[Live])| format!("V{}H{}", y(most(lives, count)), x(column + 1));
            let steps: String = columns.iter().enumerate().map(step).collect();
            self.path(class, &format!("M{LEFT} {}{steps}", y(most(columns[0], count))));
            self.text(legend, bottom + 26, class, &format!("live {name}, peak {}", most(pressure, count)));
        }
        self.text(LEFT + 380, bottom + 26, "made", "| image instruction");
        self.text(
            RIGHT,
            bottom + 26,
            "dim end",
            &format!("{} instructions before allocation", pressure.len()),
        );
        self.y = bottom + 30;
    }

    fn path(&mut self, class: &str, steps: &str) {
        self.body += &format!("<path class='{class}' d='{steps}'/>\n");
    }

    /// Text on lines of its own.
    fn line(&mut self, x: u32, class: &str, text: &str) {
        let characters: Vec<_> = text.chars().collect();
        for part in characters.chunks(if class == "title" { COLUMNS * 7 / 8 } else { COLUMNS }) {
            self.y += LINE_HEIGHT;
            self.text(x, self.y, class, &String::from_iter(part));
        }
    }

    /// `text` has no control characters.
    fn text(&mut self, x: u32, y: u32, class: &str, text: &str) {
        let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        self.body += &format!("<text class='{class}' x='{x}' y='{y}'>{text}</text>\n");
    }
}
