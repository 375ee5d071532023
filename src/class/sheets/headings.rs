//! Recognises what a column of a roster or gradebook holds from its heading, in the languages that
//! are known. Letter case, accents and punctuation in a heading do not matter.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::identity::alphanumeric_key;

/// What a column holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Heading {
    /// A full name, or one part of the name if another column holds the other.
    Name,
    FirstName,
    LastName,
    /// A student number, login or email address.
    Id,
    /// Moodle's maximum grade.
    MaxGrade,
    /// Moodle's feedback comments.
    Feedback,
    /// The group that a student may hand in work with.
    Group,
    /// The part of the course that a student is enrolled in.
    Section,
    /// Moodle's status of a submission.
    Status,
    /// A student's own deadline.
    DueDate,
}

/// The ways to write each heading, separated by `|`.
const SPELLINGS: [(Heading, &str); 10] = [
    (
        Heading::Name,
        "name|names|student|students|full name|student name|display name|sortable name|\
         vollständiger name|nom complet|nom|étudiant|nombre completo|apellidos y nombre|alumno|\
         estudiante|nome completo|aluno|naam|volledige naam|namn|navn|imię i nazwisko|фио|\
         полное имя|이름|성명|학생|학생명|전체 이름|氏名|名前|姓名|全名|họ và tên|họ tên|ad soyad",
    ),
    (
        Heading::FirstName,
        "first name|first|given name|forename|vorname|prénom|nombre|nombres|nome|voornaam|\
         förnamn|imię|имя|名",
    ),
    (
        Heading::LastName,
        "last name|last|surname|family name|nachname|familienname|nom de famille|apellido|\
         apellidos|sobrenome|cognome|achternaam|efternamn|nazwisko|фамилия|성|姓",
    ),
    (
        Heading::Id,
        "id|identifier|org defined id|student id|student number|student no|id number|user id|sid|uid|netid|\
         sis user id|sis login id|login|login id|user|username|github|github username|\
         roster identifier|email|email address|student email|mail|roll number|roll no|\
         matrikelnummer|matrikelnr|id nummer|benutzername|anmeldename|e-mail-adresse|identifiant|\
         numéro étudiant|numéro d'étudiant|nom d'utilisateur|courriel|adresse de courriel|\
         matricule|identificador|matrícula|usuario|nombre de usuario|número de id|correo|\
         correo electrónico|dirección de correo|endereço de email|matricola|studentnummer|\
         nr albumu|логин|адрес электронной почты|학번|아이디|식별자|이메일|이메일 주소|学籍番号|\
         学生番号|メールアドレス|学号|學號|用户名|邮箱|mssv",
    ),
    (
        Heading::MaxGrade,
        "maximum grade|bestwertung|note maximale|calificación máxima|nota máxima|maximum cijfer|voto massimo",
    ),
    (
        Heading::Feedback,
        "feedback comments|feedback als kommentar|feedback par commentaires|\
         comentarios de retroalimentación|comentários de feedback|フィードバックコメント",
    ),
    (
        Heading::Group,
        "group|group name|team|team name|gruppe|groupe|équipe|grupo|equipo|gruppo|groep|grupa|\
         группа|모둠|그룹|팀|グループ|小组",
    ),
    (Heading::Section, "section|sections|sección|분반"),
    (Heading::Status, "status|statut|estado|stato|статус|상태|ステータス|状态"),
    (Heading::DueDate, "due date|fälligkeitsdatum|fecha de entrega|data de entrega"),
];

static BY_SPELLING: LazyLock<HashMap<String, Heading>> = LazyLock::new(|| {
    let mut headings = HashMap::new();
    for (heading, spellings) in SPELLINGS {
        for spelling in spellings.split('|') {
            headings.insert(alphanumeric_key(spelling), heading);
        }
    }
    headings
});

impl Heading {
    /// Returns the heading that a cell's text spells, if it is a known one.
    pub fn parse(text: &str) -> Option<Self> {
        BY_SPELLING.get(&alphanumeric_key(text)).copied()
    }
}
