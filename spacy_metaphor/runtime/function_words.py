"""Closed-class words, so that content words can be told without a tagger.

These are not stop lists, which hold metaphor-prone words such as "take", "see" and "front".
"""

from ..windows import normalise

_ENGLISH = """
a an the this that these those each every either neither some any no all both another such
much many more most few fewer less least several enough
i me my mine myself you your yours yourself yourselves he him his himself she her hers herself
it its itself we us our ours ourselves they them their theirs themselves one oneself
who whom whose which what whoever whichever whatever where when why how wherever whenever whereby
somebody someone something anybody anyone anything nobody nothing none everybody everyone everything
aboard about above across after against along alongside amid amidst among amongst around as at atop
before behind below beneath beside besides between beyond by despite down during except for from in
inside into like near of off on onto out outside over per since than through throughout till to
toward towards under underneath unlike until unto up upon versus via with within without away
and or but nor so yet because although though while whilst whereas if unless whether not n't nt
here there then
am is are was were be been being have has had having do does did done doing
can cannot ca could may might must shall sha should will wo would ought 's 'm 're 've 'd 'll
"""
_SPANISH = """
el la los las lo un una unos unas al del este esta estos estas esto ese esa esos esas eso
éste ésta éstos éstas ése ésa ésos ésas aquel aquella aquellos aquellas aquello
mi mis tu tus su sus nuestro nuestra nuestros nuestras vuestro vuestra vuestros vuestras
mío mía míos mías tuyo tuya tuyos tuyas suyo suya suyos suyas
yo tú vos él ella ello nosotros nosotras vosotros vosotras ellos ellas usted ustedes
me te se nos os le les mí ti sí conmigo contigo consigo
que qué quien quién quienes quiénes cual cuál cuales cuáles cuyo cuya cuyos cuyas
donde dónde cuando cuándo como cómo cuanto cuánto cuanta cuánta cuantos cuántos cuantas cuántas
algo alguien algún algun alguno alguna algunos algunas nada nadie ningún ningun ninguno ninguna
cada todo toda todos todas otro otra otros otras mucho mucha muchos muchas poco poca pocos pocas
más mas menos tan tanto tanta tantos tantas muy
a ante con contra de desde durante en entre hacia hasta mediante para por según segun sin sobre tras
y e o u ni pero sino aunque porque pues si mientras no aquí aqui ahí ahi allí alli allá alla acá aca
ser soy eres es somos sois son era eras éramos eran fue fueron sea sean será serán sería sido siendo
estar estoy estás está estamos estáis están estan estaba estabas estaban estuvo esté estén
haber he has ha hay hemos habéis han había habia habías habían habian hubo haya hayan habrá habría
"""
FUNCTION_WORDS = {"en": frozenset(_ENGLISH.split()), "es": frozenset(_SPANISH.split())}


def is_function_word(word: str, lang: str) -> bool:
    """Whether it is a word such as "in" or "this". In a language with no list, none is."""
    return normalise(word).lower() in FUNCTION_WORDS.get(lang, ())
