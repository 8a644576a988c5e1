//! Graphs as people and programs save them.

use pegsol_core::Grid;

use super::*;

/// The edges of a triangle with a tail, by the places of their holes.
const PAW: &str = "0-1 0-2 1-2 2-3";

fn edges(reading: &Reading) -> String {
    let edges = reading.board.edges().map(|[a, b]| format!("{}-{}", a.index(), b.index()));
    format!("{} holes: {}", reading.board.hole_count(), Vec::from_iter(edges).join(" "))
}

fn check(text: &str, words: &str, names: &str) {
    let reading = read(text, words).unwrap_or_else(|error| panic!("{error}:\n{text}"));
    assert_eq!((edges(&reading), pegs(&reading)), (format!("4 holes: {PAW}"), names.into()), "{text}");
}

#[test]
fn lists_are_read_with_or_without_the_option() {
    let from_0 = [
        "0 1\n0 2\n1 2\n2 3",
        "# made by hand\n0\t1\r\n0\t2 # a spoke\r\n\r\n% the rest\r\n1\t2\r\n2\t3\r\n",
        "0 1 {}\n0 2 {'weight': 3}\n1 2 {}\n2 3 {}",
        "0 1 0.5\n0 2 1.0\n1 2 2.25\n2 3 1e-05",
        "0.000e+00 1.000e+00\n0.000e+00 2.000e+00\n1.000e+00 2.000e+00\n2.000e+00 3.000e+00",
        "My graph\n4\n0 1\n0 2\n1 2\n2 3",
        ",source,target,weight\n0,0,1,5\n1,0,2,5\n2,1,2,5\n3,2,3,5",
        "| from | to |\n|---|---|\n| 0 | 1 |\n| 0 | 2 |\n| 1 | 2 |\n| 2 | 3 |",
        "0-1, 0-2\n1 -- 2; 2–3",
        "Graph[{0 <-> 1, 0 \\[UndirectedEdge] 2, 1 <-> 2, 2 <-> 3}]",
        "[(0, 1, None), (0, 2, None), (1, 2, None), (2, 3, None)]",
        "\nGraph 1, order 4.\n  0 : 1 2;\n  1 : 0 2;\n  2 : 0 1 3;\n  3 : 2;",
        "0 1 2\n1 2\n2 3\n3",
        "G = Graph({0: [1, 2], 1: [2], 2: [3]})",
        "[[1, 2], [0, 2], [0, 1, 3], [2]]",
        r#"{"adj": [[1, 2], [0, 2], [0, 1, 3], [2]]}"#,
        r#"{"adjacency": {"0": {"1": {}, "2": {}}, "1": {"2": {}}, "2": {"3": {}}}}"#,
        r#"{"edges": ["0-1", "0-2", [1.0, 2.0], {"u": 2, "v": 3}], "n": 4, "periodic": true}"#,
        r#"[{"source": 0, "target": 1}, {"source": 0, "target": 2}, {"source": 1, "target": 2}, {"source": 2, "target": 3}]"#,
    ];
    let named = [
        "ash,elm\nash,fir\nelm,fir\nfir,oak",
        "4 4\nash elm\nash fir\nelm fir\nfir oak",
        "ash: elm, fir\nelm: ash, fir\nfir: ash, elm, oak\noak: fir",
        ",ash,elm,fir,oak\nash,0,1,1,0\nelm,1,0,1,0\nfir,1,1,0,1\noak,0,0,1,0",
        r#"{"nodes": [{"name": "ash"}, "elm", "fir", "oak"], "links": [[1, 2], [1, 3], [2, 3], [3, 4]]}"#,
        r#"{"nodes": ["ash", "elm", "fir", "oak"], "adjacency_matrix": [[0,1,1,0],[1,0,1,0],[1,1,0,1],[0,0,1,0]]}"#,
        r#"{"edges": [{"data": {"id": "e", "source": "ash", "target": "elm"}}, "ash fir", "elm fir", "fir oak"]}"#,
    ];
    for words in ["", "--grid graph"] {
        from_0.iter().for_each(|text| check(text, words, "0 1 2 3"));
        named.iter().for_each(|text| check(text, words, "ash elm fir oak"));
        check("\"Cx\",\r", words, "v0 v1 v2 v3");
    }
}

#[test]
fn a_matrix_needs_the_option() {
    for (text, names) in [
        ("0 1 1 0\n1 0 1 0\n1 1 0 1\n0 0 1 0", "v0 v1 v2 v3"),
        ("4\n0110\n0010\n0001\n0000", "v0 v1 v2 v3"),
        (
            "array([[0., 1., 1., 0.],\n [1., 0., 1., 0.],\n [1., 1., 0., 1.],\n [0., 0., 1., 0.]], dtype=float32)",
            "v0 v1 v2 v3",
        ),
        ("A = [0 1 1 0; 1 0 1 0; 1 1 0 1; 0 0 1 0];", "v0 v1 v2 v3"),
        (r#"{"name": "Paw", "matrix": [[0,1,1,0],[1,0,1,0],[1,1,0,1],[0,0,1,0]]}"#, "v0 v1 v2 v3"),
        ("  a b c d\na 0 1 1 0\nb 1 0 1 0\nc 1 1 0 1\nd 0 0 1 0", "a b c d"),
        ("  [,1] [,2] [,3] [,4]\n[1,] 0 1 1 0\n[2,] 1 0 1 0\n[3,] 1 1 0 1\n[4,] 0 0 1 0", "1 2 3 4"),
    ] {
        check(text, "--grid graph", names);
        assert!(with_flags(&read(text, "").unwrap_err()).contains("--grid graph"), "{text}");
    }
    assert_eq!(read("0 1 0\n1 0 1\n0 1 0", "--grid square").unwrap().board.grid(), Grid::Square);
}

#[test]
fn what_could_be_another_graph_is_refused_with_its_cause() {
    for (text, cause) in [
        ("4 3\n0 1\n1 2\n2 3", "line 1: \"4 3\" may be a heading, a count"),
        ("6\n0 1\n1 2\n2 3", "line 1: \"6\" is neither a title nor the count"),
        ("this,that\nash,elm\nelm,fir\nfir,oak", "line 1"),
        ("0 1\n1 2\n2 3\n3 4\nTotal 4", "line 5"),
        ("ash,elm\nelm,fir\nfir,oak\noak,Ash", "line 1: \"ash\" looks like"),
        (r#"{"edges": [[0, 1], [1, 2], [2, NaN]]}"#, "missing value"),
        ("1,2\n2,3\n#REF!,4\n4,5\n5,6", "line 3"),
        ("#DIV/0!,2\n1,3\n2,3\n3,4\n4,5", "line 1"),
        ("inf,2\n1,3\n2,3\n3,4\n4,5", "missing value"),
        ("0 1 7\n1 2 4\n2 3 9", "no weight"),
        ("source,target,weight\n0,1,2\n1,2,0\n2,3,4", "line 3"),
        ("0 -> 1\n1 -> 2\n2 -> 3", "arrow"),
        ("0 1\n1 2\n2 2\n2 3\n3 4", "line 3: hole 2 is joined to itself"),
        ("0 1\n1 2\n2 3\n\n0 1\n0 2\n0 3", "one graph a file"),
        ("1: 2 3\n2: 1\n3: 4\n4: 3", "line 1: \"1 3\" is listed one way only"),
        ("strict digraph G {\n a -> b\n}", "Graphviz"),
        ("graph [\n  node [\n    id 0\n  ]\n]", "GML"),
        ("*Vertices 3\n*Edges\n1 2\n2 3", "Pajek"),
        ("c a path\np edge 3 2\ne 1 2\ne 2 3", "DIMACS"),
        ("%%MatrixMarket matrix coordinate pattern symmetric\n3 3 2\n2 1\n3 2", "Matrix Market"),
        ("&BH?\n&BGO", "digraph6"),
        ("Graph('E|fG')", "graph6"),
        (r#"{"edges": [{"a": 0, "b": 1}, {"a": 1, "b": 2}]}"#, "not an edge"),
        (r#"{"edges": {"source": [0, 1], "target": [1, 2]}}"#, "not an edge"),
        (r#"{"n": 5, "edges": [[0, 1], [1, 2]]}"#, "counts more holes"),
        (r#"{"nodes": [{"id": "x"}], "edges": [["a", "b"], ["b", "c"]]}"#, "unknown hole"),
        (r#"{"jumps": [[0, 1, 2], [2, 1, 0], [1, 2, 3]]}"#, "lacks its reverse"),
        (r#"{"lines": [["a", "b", "c", "d", "a"]], "holes": ["a", "b", "c", "d"]}"#, "ring"),
    ] {
        for words in ["", "--grid graph"] {
            let result = read(text, words).map(|reading| edges(&reading)).map_err(|error| error.to_string());
            assert!(result.as_ref().is_err_and(|error| error.contains(cause)), "{text} {words}: {result:?}");
        }
    }
    for matrix in ["0 1 0\n0 0 1\n1 0 0", "0 2 0 1\n2 0 1 0\n0 1 0 1\n1 0 1 0", "0 1 1 0\n1 0 1 0\n1 1 0 1", "oo.\n.oo"]
    {
        assert!(read(matrix, "--grid graph").is_err(), "{matrix}");
    }
}

#[test]
fn a_name_is_one_hole_in_any_unicode_spelling_and_keeps_its_first() {
    for [first, second] in [["é", "e\u{301}"], ["e\u{301}", "é"]] {
        let json = format!(r#"{{"edges": [["a", "b"], ["a", "{first}"], ["b", "{second}"], ["{first}", "d"]]}}"#);
        for text in [json, format!("a b\na {first}\nb {second}\n{second} d")] {
            check(&text, "", &format!("a b {first} d"));
            assert_eq!(read(&text, "").unwrap().board.hole(second), Ok(Hole::new(2)));
        }
    }
}
