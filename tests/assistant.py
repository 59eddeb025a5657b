"""A small assistant with slots, of a dozen examples an intent. The texts are model-written."""

EXAMPLES = {
    "timer": """set a timer for [ten minutes](duration)
        start a [5 minute](duration) timer
        timer for [an hour](duration)
        can you time [30 seconds](duration) for me
        count down [two hours](duration)
        I need a timer for [15 minutes](duration)
        start the countdown for [half an hour](duration)
        give me [three minutes](duration) on the timer
        new timer, [90 seconds](duration)
        put [20 min](duration) on the clock
        start a timer
        set the kitchen timer to [eight minutes](duration)""",
    "alarm": """wake me up at [7am](time)
        set an alarm for [6:30](time) [tomorrow](date)
        alarm at [noon](time)
        I need to get up at [half past five](time) on [Monday](date)
        set my alarm to [8 pm](time)
        wake me [tomorrow](date) at [9](time)
        create an alarm for [Friday](date) at [10:15](time)
        ring at [seven o'clock](time)
        please set an alarm
        put an alarm on for [6am](time) [next Tuesday](date)
        get me up at [5:45 am](time)
        can you wake me at [eight](time) [today](date)""",
    "pay": """send [$20](amount) to [Maria](person)
        pay [John](person) [50 euros](amount)
        transfer [£15](amount) to [Peter](person)'s account
        give [Sarah](person) [ten dollars](amount)
        wire [$300](amount) to [David Brown](person)
        I owe [Tom](person) [12 euros](amount), pay it
        send [Lisa](person) [forty pounds](amount)
        make a payment of [€75](amount) to [mum](person)
        pay [my landlord](person)
        move [100 dollars](amount) to [Emma](person)
        can you pay [Mike](person) [$8.50](amount)
        send some money to [Anna](person)""",
    "message": """text [John](person) that [I am running late](message)
        tell [Maria](person) [dinner is ready](message)
        send a message to [Peter](person) saying [call me when you can](message)
        message [mum](person) [happy birthday](message)
        write to [Sarah](person) that [the meeting has moved](message)
        let [Tom](person) know [we are outside](message)
        text [Lisa](person) saying [see you at the station](message)
        send [David](person) a text that says [thanks for the lift](message)
        tell [Emma](person) that [I will be home soon](message)
        send a message to [Mike](person)
        text [dad](person) [can you buy some milk](message)
        message [Anna](person) and say [good luck with the exam](message)""",
    "weather": """what's the weather in [Paris](city)
        will it rain in [London](city) [tomorrow](date)
        forecast for [New York](city)
        is it cold in [Berlin](city) [today](date)
        how hot will it be on [Saturday](date)
        weather in [Tokyo](city) on [Sunday](date)
        do I need an umbrella
        what is the temperature in [San Francisco](city)
        is it sunny in [Rome](city)
        [Chicago](city) weather for [Thursday](date)
        will it snow [tomorrow](date) in [Oslo](city)
        show me the forecast""",
    "greet": "hello\nhi there\ngood morning\nhey\nhow are you\ngood evening",
}
ROWS = [(label, text.strip()) for label, texts in EXAMPLES.items() for text in texts.splitlines()]


def write_tsv(path, rows=ROWS):
    path.write_text("label\ttext\n" + "".join(f"{a}\t{b}\n" for a, b in rows), encoding="utf-8")
    return path
