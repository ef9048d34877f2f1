//! The files are one runbook of ours, as pandoc and LibreOffice save it.

use playbook_document::{Document, Error, Kind, read};

fn file(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/files/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn try_read(bytes: Vec<u8>) -> Result<Document, Error> {
    let kind = Kind::of(&bytes).unwrap_or(Kind::Html);
    read(bytes, kind)
}

fn page(html: &str) -> String {
    try_read(html.into()).unwrap().markdown
}

#[test]
fn every_format_gives_the_steps_the_table_the_command_and_the_picture() {
    for name in ["pandoc.docx", "word-97.doc", "libreoffice.pdf", "libreoffice.rtf"] {
        let Document { markdown, pictures, .. } = try_read(file(name)).unwrap();
        for wanted in ["Restart the shop", "\n1. Close the café.\n", "till_server", "systemctl restart shop_till --now"]
        {
            assert!(markdown.contains(wanted), "{name} lacks {wanted:?}:\n{markdown}");
        }
        assert!(markdown.replace(' ', "").contains("|Support|100|"), "{name}:\n{markdown}");
        let [picture] = &pictures[..] else { panic!("{name} has {} pictures", pictures.len()) };
        assert!(markdown.contains(&format!("]({})", picture.path)) && picture.bytes.starts_with(b"\x89PNG"), "{name}");
    }
}

#[test]
fn what_interrupts_a_word_list_belongs_to_the_step_before() {
    let markdown = try_read(file("pandoc.docx")).unwrap().markdown;
    assert!(markdown.contains("2. Run this:\n\n   ```\n   systemctl restart"), "{markdown}");
    assert!(markdown.contains("then `ok_now`"), "{markdown}");
    assert!(markdown.contains("\n   ![](assets/picture-1.png)\n") && markdown.contains("\n4. Check:"), "{markdown}");
}

#[test]
fn a_scan_a_locked_file_and_a_cut_one_say_what_they_are() {
    assert!(matches!(try_read(file("scan.pdf")), Err(Error::Scanned)));
    assert!(matches!(try_read(file("locked.pdf")), Err(Error::Protected(_))));
    assert!(matches!(try_read(file("libreoffice.pdf")[..200].into()), Err(Error::Damaged(..))));
    assert!(matches!(try_read(file("libreoffice.rtf")[..30_000].into()), Err(Error::Damaged(..))));
    assert!(matches!(try_read(file("word-97.doc")[..2000].into()), Err(Error::Damaged(..))));
    assert!(matches!(try_read("<div>".repeat(200_000).into()), Err(Error::TooLarge(..))));
    assert!(matches!(try_read("<html><script>go()</script></html>".into()), Err(Error::Empty(_))));
}

#[test]
fn a_confluence_page_gives_its_own_content_alone() {
    let html = r#"<html><head><title>Ops : Restart</title><style>p {}</style></head><body>
        <ol id="breadcrumbs"><li>Ops</li></ol><h1><span id="title-text"> Ops : Restart </span></h1>
        <div id="main-content"><p>Run&nbsp;it, <s>twice</s> once.</p>
        <pre data-syntaxhighlighter-params="brush: bash; gutter: false">a &amp;&amp; b<br>echo ```</pre>
        <table><tr><td rowspan=2>A|B</td><td>x</td></tr><tr><td><p>y</p><p>z</p></td></tr></table>
        <table><tr><td><p>Only a panel</p></td></tr></table></div><div id="footer">Generated</div></body></html>"#;
    let expected = "# Restart\n\nRun it, ~~twice~~ once.\n\n````bash\na && b\necho ```\n````\n\n\
                    | A\\|B | x |\n| --- | --- |\n|  | y<br>z |\n\nOnly a panel\n";
    assert_eq!(page(html), expected);
}

#[test]
fn a_page_reads_the_same_as_word_and_windows_save_it() {
    let html = "<html><body><p class=MsoListParagraph style='mso-list:l0 level1 lfo1'><![if !supportLists]><span>1.\
                <span>&nbsp;&nbsp;</span></span><![endif]>Fermez le café, près de l'église, dès l'été.</p>\r\n</body></html>";
    let utf16 = [0xff, 0xfe].into_iter().chain(html.encode_utf16().flat_map(u16::to_le_bytes)).collect();
    for bytes in [html.into(), format!("\u{feff}{html}").into(), encoding_rs::WINDOWS_1252.encode(html).0.into(), utf16]
    {
        assert_eq!(try_read(bytes).unwrap().markdown, "1. Fermez le café, près de l'église, dès l'été.\n");
    }
}

#[test]
fn a_page_in_one_file_brings_its_pictures() {
    let mhtml = "Subject: Exported From Confluence\r\nMIME-Version: 1.0\r\nContent-Type: multipart/related;\r\n boundary=b\r\n\r\n\
        --b\r\nContent-Type: text/html; charset=UTF-8\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n\
        <ol><li>Caf=C3=A9 <img src=3D\"abc\"><img src=3D\"cid:gone\"></li></ol>\r\n\
        --b\r\nContent-Type: application/octet-stream\r\nContent-Transfer-Encoding: base64\r\n\
        Content-Location: file:///C:/abc\r\n\r\nR0lGODlh\r\n--b--\r\n";
    let Document { markdown, pictures, warnings, .. } = try_read(mhtml.into()).unwrap();
    assert_eq!(markdown, "1. Café ![](assets/picture-1.gif)\n");
    assert_eq!((&pictures[0].bytes[..], warnings.len()), (&b"GIF89a"[..], 1));
}

#[test]
fn code_in_a_pdf_keeps_its_indentation() {
    use lopdf::{Object, Stream, dictionary};
    // One line is indented by its place, and one by its spaces. A letter is six points wide.
    let lines = [(72, "services:"), (84, "shop_till:"), (72, "    image: till   # pinned")];
    let code: String = (0..)
        .zip(lines)
        .map(|(at, (x, text))| format!("BT /C 10 Tf {x} {} Td ({text}) Tj ET\n", 660 - 12 * at))
        .collect();
    let content =
        format!("BT /H 10 Tf 72 700 Td (Put this in the file that describes the shop, and save it.) Tj ET\n{code}");
    let mut pdf = lopdf::Document::with_version("1.5");
    let font = |name: &str| dictionary! {"Type" => "Font", "Subtype" => "Type1", "BaseFont" => name};
    let fonts = dictionary! {"H" => pdf.add_object(font("Helvetica")), "C" => pdf.add_object(font("Courier"))};
    let (pages, content) = (pdf.new_object_id(), pdf.add_object(Stream::new(dictionary! {}, content.into_bytes())));
    let page = pdf.add_object(dictionary! {
        "Type" => "Page", "Parent" => pages, "Contents" => content, "Resources" => dictionary! {"Font" => fonts},
        "MediaBox" => [0, 0, 595, 842].map(Object::from).to_vec(),
    });
    pdf.objects.insert(pages, dictionary! {"Type" => "Pages", "Kids" => vec![page.into()], "Count" => 1}.into());
    let catalog = pdf.add_object(dictionary! {"Type" => "Catalog", "Pages" => pages});
    pdf.trailer.set("Root", catalog);
    let mut bytes = Vec::new();
    pdf.save_to(&mut bytes).unwrap();
    let markdown = try_read(bytes).unwrap().markdown;
    assert!(markdown.contains("```\nservices:\n  shop_till:\n    image: till   # pinned\n```"), "{markdown}");
}
