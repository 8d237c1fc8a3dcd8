"""The words that authors use in sheets, in English and Japanese."""

import re
from collections.abc import Mapping

from config.readers.keys import label_position
from config.sheets import header_key


def _words(table: Mapping[str, str]) -> dict[str, tuple[str, ...]]:
    return {name: tuple(others.split("|")) for name, others in table.items()}


def lookup(table: Mapping[str, tuple[str, ...]]) -> dict[str, str]:
    """Heading, as `header_key` gives it → our name for it."""
    return {header_key(word): name for name, others in table.items() for word in (name, *others)}


QUESTION_COLUMNS = _words(
    {
        "question": "question text|questions|問題文|質問文|設問文|問題|質問|設問|質問項目"
        "|問|問い|stem|statement|item text|text|prompt|essay prompt|課題|課題文|item|項目|q",
        "answer": "correct answer|correct answers|correct|correct option|correct choice"
        "|right answer|answer key|key|正解|正答|正解番号|答え|解答|答|solution|answers|accepted answers",
        "choices": "options|answer choices|answer options|選択肢|回答選択肢|answers|choice|option",
        "id": "item id|question id|問題id|item|code",
        "number": "no|#|nr|question number|question no|question #|q no|q#"
        "|番号|問題番号|問番号|問|問題|設問|q",
        "type": "question type|kind|形式|種類|問題形式|タイプ",
        "spellings": "also accept|accepted spellings|accepted answers|alternatives|別解|許容解答",
        "tolerance": "margin|許容誤差|誤差",
        "explanation": "answer explanation|feedback|rationale|解説|説明",
        "passage": "reading|context|本文|文章|資料",
        "picture": "image|image link|image url|画像|図",
        "audio": "sound|音声",
        "topic": "category|section|skill|分野|単元|カテゴリ|カテゴリー|トピック",
        "difficulty": "level|難易度|難度",
        "shuffle": "shuffle choices|シャッフル|並べ替え",
        "always": "always ask|required|必須|必ず出題",
        "points": "scores|scoring|点数|得点|配点",
        "reverse": "reversed|reverse scored|reverse scoring|逆転|逆転項目",
        "safety": "safety item|worrying from|安全項目|安全確認|要注意",
        "min_length": "min|minimum|minimum length|min words|min characters"
        "|最小|下限|最小字数|最小文字数|最小語数",
        "max_length": "max|maximum|maximum length|max words|max characters|word limit|最大|上限|最大字数"
        "|最大文字数|最大語数|字数制限",
        "unit": "単位",
        "reference": "reference answer|model answer|模範解答|解答例",
        "time": "time limit|time in seconds|制限時間",
    }
)
LEVEL_COLUMNS = _words(
    {
        "level": "band|name|level name|band name|レベル|段階|区分|判定",
        "from": "from total|from score|lowest total|min|minimum|min score|total|score|range|cut|cutoff"
        "|下限|合計点|点数|最低点|何点から",
        "to": "max|maximum|max score|highest total|上限|最高点",
        "meaning": "advice|description|message|意味|説明|助言|アドバイス",
    }
)
SCALE_COLUMNS = _words(
    {
        "choice": "choices|option|answer|response|label|選択肢|回答",
        "points": "point|score|value|点数|得点|配点",
    }
)
SETTING_COLUMNS = _words({"setting": "settings|設定|設定項目", "value": "値|内容", "note": "notes|メモ|説明"})

SETTINGS = lookup(
    _words(
        {
            "title": "タイトル|題名|テスト名",
            "description": "introduction|説明",
            "instructions": "stem|教示|教示文",
            "language": "言語",
            "review": "show answers|復習|解答の表示",
            "anonymous": "匿名",
            "keep_days": "keep for days|keep answers for days|保存日数",
            "health": "health check|健康チェック",
            "help": "help text|相談先|支援メッセージ",
            "watched": "alerts watched|alerts are watched|通知の確認時間",
            "alert_names_person": "alert names the person|通知に氏名を含める",
            "questions": "questions to ask|number of questions|出題数",
            "max_questions": "most questions|最大出題数",
            "min_questions": "least questions|最小出題数",
            "mean_questions": "average questions|平均出題数",
            "missed_case": "cost of a missed case|見逃しの重み",
        }
    )
)
KINDS = lookup(
    _words(
        {
            "choice": "multiple choice|mc|mcq|multichoice|quiz|選択|選択式|選択問題|多肢選択",
            "single": "single choice|単一選択|択一|四択",
            "multiple": "checkbox|checkboxes|multiple answer|multiple answers|multiple response|multi select"
            "|several correct|several|複数選択|複数",
            "truefalse": "true/false|true or false|tf|t/f|正誤|正誤問題|○×|〇×",
            "text": "short answer|short text|short|fill in the blank|fill in the blanks|短答|穴埋め|語句",
            "number": "numeric|numerical|数値",
            "essay": "open ended|open|小論文|作文|論述|自由記述",
            "rating": "scale|likert|評定|尺度",
        }
    )
)
DIFFICULTIES = lookup(
    _words(
        {
            "easy": "low|易|易しい|やさしい|簡単|低|初級",
            "medium": "normal|moderate|中|普通|ふつう|標準|中級",
            "hard": "difficult|high|難|難しい|むずかしい|高|上級",
        }
    )
)
UNITS = lookup(_words({"words": "word|語|語数|単語", "characters": "character|chars|字|文字|字数|文字数"}))
LANGUAGE_NAMES = lookup(_words({"en": "english|英語", "ja": "japanese|日本語"}))

_CHOICE = re.compile(r"(?:answeroption|answerchoice|answer|choice|option|opt|選択肢|回答|解答)?#?(\w{1,2})")
_DISTRACTOR = re.compile(
    r"(?:(?:wrong|incorrect)(?:answer|choice|option)?|distractor|誤答|不正解|ダミー)\w{0,2}"
)
_SOME_ANSWER = re.compile(
    r"(?:correct|right|ans)(?:answer|wer|option|choice|response|letter|number|no|#)*"
    r"|(?:正解|正答|答え?|解答)(?:の|番号|記号|選択肢)+|true(?:/|or)false|t/f|正誤|[○〇]×"
)


def choice_position(heading: str) -> int | None:
    """The place that a heading such as `B`, `Option 2` or `選択肢イ` gives its column."""
    found = _CHOICE.fullmatch(header_key(heading))
    label = label_position(found[1]) if found else None
    return label[1] if label else None


def is_distractor(heading: str) -> bool:
    return bool(_DISTRACTOR.fullmatch(header_key(heading)))


def may_be_answer(heading: str) -> bool:
    """Whether a heading such as `Correct letter` or `正解の番号` serves where no usual one is found."""
    return bool(_SOME_ANSWER.fullmatch(header_key(heading)))
