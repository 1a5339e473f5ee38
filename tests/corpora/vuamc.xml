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
            </p>
          </div1>
        </body>
      </text>
    </group>
  </text>
</TEI>
