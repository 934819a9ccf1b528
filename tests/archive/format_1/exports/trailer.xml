<?xml version="1.0" encoding="UTF-8"?>
<pbcoreCollection xmlns="http://www.pbcore.org/PBCore/PBCoreNamespace.html" collectionSource="Teikei">
  <pbcoreDescriptionDocument>
    <pbcoreIdentifier source="Teikei">nature/nature07</pbcoreIdentifier>
    <pbcoreTitle titleType="Series">nature</pbcoreTitle>
    <pbcoreTitle titleType="Program">nature07</pbcoreTitle>
    <pbcoreDescription descriptionType="Promo" segmentType="intro" source="Teikei bundled-trailer" startTime="00:00:40;15" endTime="00:00:46;02" timeAnnotation="SMPTE timecode, 29.97 fps drop-frame">産んだのは 森にすむカエル モリアオガエルです。</pbcoreDescription>
    <pbcoreDescription descriptionType="Promo" segmentType="feature" source="Teikei bundled-trailer" startTime="00:01:27;09" endTime="00:01:31;15" timeAnnotation="SMPTE timecode, 29.97 fps drop-frame">本堂の裏には 湧き水をためた池。</pbcoreDescription>
    <pbcoreDescription descriptionType="Promo" segmentType="question" source="Teikei bundled-trailer" startTime="00:07:20;27" endTime="00:07:27;14" timeAnnotation="SMPTE timecode, 29.97 fps drop-frame">殻もない卵が なぜ 吹きさらしの枝で 無事に育つのでしょうか。</pbcoreDescription>
    <pbcoreDescription descriptionType="Promo" segmentType="closing (generated)" source="Teikei bundled-trailer" startTime="00:00:55;16" endTime="00:00:57;26" timeAnnotation="SMPTE timecode, 29.97 fps drop-frame">モリアオガエルの姿を追います。</pbcoreDescription>
  </pbcoreDescriptionDocument>
</pbcoreCollection>
