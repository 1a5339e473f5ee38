<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0" xmlns:vici="http://www.tei-c.org/ns/VICI">
  <teiHeader>
    <fileDesc>
      <titleStmt><title>Invented sentences in the form of VUAMC</title></titleStmt>
      <publicationStmt><p>A test fixture.</p></publicationStmt>
      <sourceDesc><p>Written for these tests.</p></sourceDesc>
    </fileDesc>
  </teiHeader>
  <text>
    <group>
      <text xml:id="a1e-fragment99">
        <body>
          <div1 n="news" type="u">
            <p>
              <s n="1">
                <hi rend="it"><w lemma="rent" type="NN2">Rents </w></hi>
                <w lemma="shoot" type="VVD"><seg function="mrw" type="met" vici:morph="n">shot</seg> </w>
                <w lemma="out of" type="PRP"><seg function="mrw" type="met" subtype="WIDLII" vici:morph="n">out of</seg> </w>
                <w lemma="reach" type="NN1" subtype="DFMA">reach </w>
                <w lemma="like" type="PRP"><seg function="mFlag" type="lex">like</seg> </w>
                <w lemma="sky-high" type="AJ0">sky-<seg function="mrw" type="lit" vici:morph="y">high</seg> </w>
                <w lemma="" type="UNC"/>
                <w lemma="kite" type="NN2">kites</w>
                <c type="PUN">.</c>
              </s>
              <s n="2">
                <w lemma="debt" type="NN1">Debt </w>
                <w lemma="sulk" type="VVZ"><seg function="mrw" type="met" subtype="PP">sulks</seg> </w>
                <w lemma="up to" type="PRP"><seg function="mrw" type="met">up</seg> to <note>two units</note></w>
                <w lemma="point" type="NN1"><seg function="mrw" type="met"/>point</w>
                <c type="PUN">, </c>
                <w lemma="as if" type="CJS"><seg function="mFlag" type="lex">as if</seg> </w>
                <w lemma="a" type="AT0">a </w>
                <w lemma="cat" type="NN1"><seg function="mrw" type="lit">cat</seg> </w>
                <w lemma="in" type="PRP">in </w>
                <w lemma="rain" type="NN1"><seg function="mrw" type="lit">rain</seg> </w>
                <w lemma="near" type="PRP">near </w>
                <w lemma="bank" type="NN2">banks </w>
                <w lemma="egg-shaped" type="AJ0">
                  <seg function="mrw" type="lit">egg</seg>
                  <seg function="mFlag" type="morph">-shaped</seg>
                </w>
              </s>
            </p>
          </div1>
        </body>
      </text>
      <text xml:id="a1j-fragment33">
        <body><note><s n="1"><w lemma="footnote" type="NN1">Footnote</w></s></note></body>
      </text>
    </group>
  </text>
</TEI>
