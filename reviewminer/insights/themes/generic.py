"""English words that any review of any business might use. They rule words out; none names a topic.

Each stands for all its inflections.
"""

GRAMMAR = (
    "but however although though yet until till unless since despite whether either nor else etc per via "
    "within across around along among against upon toward towards behind beyond above below like unlike "
    "instead rather except plus versus throughout thru regarding including according due whilst besides ill "
    "id hes wed youll youd theyll theyd itll whats whos thats heres lets u ur yall gonna wanna more most "
    "much less least lot lots alot bit enough another others various multiple numerous half first second "
    "third last next previous prior former single double twice dozen hundred thousand million zero something "
    "anything everything someone anyone everyone somebody anybody everybody noone somewhere anywhere "
    "everywhere elsewhere nowhere whatever whenever wherever whoever whatsoever now today tonight yesterday "
    "tomorrow ago already soon later earlier sooner often sometimes anymore anytime everytime ahead away "
    "apart together forward only maybe perhaps thus therefore hence anyway otherwise somehow somewhat indeed "
    "regardless meanwhile afterwards overall yes yeah ok okay oh hi hello one two three four five six seven "
    "eight nine ten twenty few several couple many almost nearly longer further forth forever asap alone "
    "aside inside outside near non re vs soo hey god self em oclock midnight please lol omg com www http "
    "https co uk mr mrs ms pm st nd rd th ex"
)
"""Function words beyond the stop list. Adverbs in -ly are known by their ending."""

OPINION = (
    "good great excellent amazing awesome fantastic wonderful brilliant superb perfect outstanding best "
    "better nice fine love lovely fabulous fab terrific incredible exceptional phenomenal stellar super top "
    "wow cool decent ideal superior spectacular marvelous impeccable flawless tremendous remarkable happy "
    "happier glad pleased pleasure pleasant delighted thrilled satisfied satisfaction satisfactory impressed "
    "enjoy appreciate grateful thank thx kudos recommend favorite favourite fan excited bless positive "
    "negative lucky luck fortunate beautiful gorgeous stunning cute adorable pretty fun joy bad worse worst "
    "terrible horrible awful dreadful appalling atrocious abysmal horrendous horrid horrific disgusting "
    "disgraceful disgrace shocking ridiculous pathetic useless worthless pointless rubbish garbage trash "
    "crap crappy shit bullshit bs suck stupid idiot dumb lame lousy nasty gross joke nightmare disaster "
    "shambles excuse mess hell damn fuck freaking crazy insane absurd outrageous unacceptable unbelievable "
    "diabolical mediocre meh average subpar yuck ugh weird odd strange disappointed dissapointed disapointed "
    "dissatisfied unsatisfied unhappy upset angry mad furious sad annoyed frustrated irritated hate dislike "
    "regret shame ashamed sorry unfortunate surprised worry avoid beware warning waste scam scammer fraud "
    "fraudulent rip ripoff con crook thief thieves steal rob liar lie cheat criminal greedy evil shady "
    "dishonest unethical screw fool bother trust hope wish extreme nonsense junk failure fault pain headache "
    "inconvenience embarrassing miserable insult faith confidence reputation reputable legit legitimate "
    "heaven dream magic winner funny tired fed loyal respect star rating review feedback opinion complain "
    "complaint compliment notch peace relief thankyou pity"
)
"""Verdicts that do not say what to fix or to keep."""

VERDICTS = (
    "good great excellent amazing fantastic best perfect nice outstanding "
    "bad poor terrible horrible awful worst useless appalling disappointing"
)
"""The commonest of those, uninflected, which mark the word beside them as something being judged."""

FILLER = (
    "say tell ask get go come give put make let keep want need try know think feel believe see look seem "
    "find happen use buy bought purchase shop start begin began end decide guess suppose assume expect mean "
    "realize realise notice remember forget understand learn hear listen mention state explain suggest "
    "advise inform assure insist admit agree imagine wonder figure consider prefer choose chose continue "
    "become became remain turn bring leave left stay stop move run sit stand live read write show allow "
    "offer provide include require cause result involve follow spend deal handle treat manage attempt able "
    "unable sure certain possible impossible real true actual whole entire total complete full absolute "
    "utter big huge major minor little main general usual normal regular typical basic specific particular "
    "similar different original initial final current recent past future new old right obvious apparent "
    "serious important necessary ready willing aware own well far kind sort type appear exist occur base "
    "relate refer indicate note prove repeat compare depend affect reflect rely intend intention ensure "
    "determine discover encounter discuss proceed obtain seek gain maintain act action force throw hit push "
    "pull grab catch kick jump pop carry walk touch fight struggle suffer pretend ruin destroy genuinely "
    "stick contain deserve blame argue suspect hesitate tend remind desire finish consist present prevent "
    "honest proper appropriate additional separate individual common constant frequent special rare massive "
    "significant potential essential ultimate eventual sudden random literal straight bigger biggest exact "
    "mere sheer countless endless ongoing upcoming blatant outright permanent hand head face eye foot finger "
    "heart bottom word purpose course ability advantage opportunity basis factor aspect manner period stage "
    "age attention decision outcome effect loss rid bet thing stuff way reason fact point case matter part "
    "side idea chance situation circumstance instance example occasion moment event story lesson rest bunch "
    "ton plenty amount experience experienced life world issue problem trouble concern difference effort "
    "doubt mind sense favor favour clue company business firm organization organisation outfit place "
    "industry competitor people person guy folk man woman lady gentleman girl boy friend family husband wife "
    "partner son daughter mom mum mother dad father parent sister brother kid child baby grandson "
    "granddaughter year morning afternoon evening night weekend daily monday tuesday wednesday thursday "
    "friday saturday sunday january february march april june july august september october november "
    "december christmas xmas birthday dollar buck pound euro cent penny usd likely responsible wise beat "
    "focus exceed shout awhile visit browse hunt"
)
"""The words that a story is told in."""

VAGUE = (
    "order item product goods service customer client consumer user member buyer shopper costumer date take "
    "long money back number name line job process system option information info detail question request "
    "change check set form plan term pair close high higher low lower poor wrong lack fail refuse lose hard "
    "easy simple short extra free fair site website online store home house hold sell sale save speak talk "
    "pick drop use sign fill cut step level standard range list share pass apply meet value direct difficult "
    "limit interest count area center centre department practice control create remove switch fall mark "
    "round roll light front report post market space piece source method large early improve risk active "
    "social public local pocket easier easiest"
)
"""Too broad to be a theme alone, but telling in a pair: "wrong item", "took weeks"."""

DURATIONS = "time day week month hour hr hrs minute min"

OUTCOMES = "work help care receive send pay answer open accept reach available worth clear correct fix solve"
"""Vague too, but telling when denied: "not received", "doesn't work"."""
